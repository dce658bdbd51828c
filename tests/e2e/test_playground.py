"""The playground in headless Chromium."""

import json
import shutil
from collections.abc import Iterator

import httpx
import pytest
from playwright.sync_api import Browser, Locator, Page, Route, expect, sync_playwright

from service import TOKEN
from templates import HOSTILE, MISSPELT, VALID

# Playwright turns off Chromium's other background traffic by itself.
FLAGS = ["--disable-gpu", "--disable-quic"]
PATIENCE_MS = 20_000

CHILD = "Parameters:\n  Delay:\n    Type: Number\n" + VALID.replace("5", "!Ref Delay")
PARENT = """\
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: child.yaml
      Parameters:
        Delay: 1000
"""


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on the PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def blank_page(browser: Browser) -> Iterator[Page]:
    """Fails the test that throws, breaks the content security policy, opens a dialog or asks another host."""
    faults: list[str] = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.expose_function("reportFault", lambda fault: faults.append(fault))
        page.add_init_script("addEventListener('securitypolicyviolation', e => reportFault(e.violatedDirective))")
        page.add_init_script("window.alert = () => reportFault('alert')")
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: None if "//127.0.0.1:" in request.url else faults.append(request.url))
        yield page
    assert faults == []


@pytest.fixture
def page(blank_page: Page, url: str) -> Page:
    blank_page.goto(url)
    settle(blank_page)
    return blank_page


def editor(page: Page) -> Locator:
    return page.locator(".cm-content")


def findings(page: Page) -> Locator:
    return page.get_by_role("region", name="Findings").get_by_role("article")


def verdict(page: Page) -> Locator:
    return page.get_by_role("region", name="Findings").get_by_role("status")


def text(page: Page) -> str:
    return "\n".join(page.locator(".cm-line").all_text_contents())


def settle(page: Page) -> None:
    expect(page.get_by_role("region", name="Findings")).to_have_attribute("aria-busy", "false")


def write(page: Page, template: str) -> None:
    editor(page).focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(template)


def drop(page: Page, files: dict[str, str]) -> None:
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        files,
    )
    editor(page).dispatch_event("drop", {"dataTransfer": transfer})


def test_the_policy_is_strict(url: str) -> None:
    policy = httpx.get(url).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


def test_it_opens_with_an_example_whose_mistakes_are_marked(page: Page) -> None:
    expect(findings(page).first).to_contain_text("VisibilityTimeout")
    expect(page.locator(".cm-lintRange-error").first).to_have_text("VisiblityTimeout")
    expect(findings(page).filter(has_text="Stage = dev")).to_have_count(1)


def test_findings_follow_the_typing(page: Page) -> None:
    write(page, VALID)
    expect(verdict(page)).to_have_text("No errors")
    expect(page.locator(".cm-lintRange")).to_have_count(0)
    page.keyboard.press("Backspace")
    page.keyboard.type("000")
    expect(verdict(page)).to_have_text("1 error")
    expect(findings(page)).to_contain_text("900")


def test_a_late_answer_is_dropped(page: Page) -> None:
    held: list[Route] = []
    page.route("**/v1/validate", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/validate"):
        write(page, MISSPELT)
    write(page, VALID)
    expect(verdict(page)).to_have_text("No errors")
    held[0].fulfill(status=500, json={"detail": "late"})
    settle(page)
    expect(verdict(page)).to_have_text("No errors")


def test_a_click_jumps_and_another_fixes_after_astral_characters(page: Page) -> None:
    line = 'Resources: {Jobs: {Metadata: {Note: "🚀🚀é"}, Type: AWS::SQS::Queue, Properties: {DelaySecond: 5}}}'
    write(page, line)
    expect(verdict(page)).to_have_text("1 error")
    findings(page).get_by_role("button", name="template.yaml:1").click()
    expect(editor(page)).to_be_focused()
    assert page.evaluate("getSelection().toString()") == "DelaySecond"

    findings(page).get_by_role("button", name="Fix:").click()
    expect(verdict(page)).to_have_text("No errors")
    assert text(page) == line.replace("DelaySecond", "DelaySeconds")
    page.keyboard.press("ControlOrMeta+z")
    assert text(page) == line


def test_a_fix_is_not_applied_to_text_that_has_changed(page: Page) -> None:
    write(page, MISSPELT)
    expect(verdict(page)).to_have_text("1 error")
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    write(page, "# moved\n" + MISSPELT)
    findings(page).get_by_role("button", name="Fix:").click()
    assert text(page) == "# moved\n" + MISSPELT


def test_it_works_by_keyboard_alone(page: Page) -> None:
    write(page, MISSPELT)
    expect(verdict(page)).to_have_text("1 error")
    page.keyboard.press("F8")
    expect(page.locator(".cm-tooltip-lint")).to_contain_text("DelaySeconds")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Escape")
    fix = findings(page).get_by_role("button", name="Fix:")
    for _ in range(12):
        page.keyboard.press("Tab")
        if fix.evaluate("button => button.matches(':focus')"):
            break
    page.keyboard.press("Enter")
    expect(verdict(page)).to_have_text("No errors")
    assert text(page) == VALID


def test_dropped_files_are_checked_together(page: Page) -> None:
    drop(page, {"parent.yaml": "\ufeff" + PARENT.replace("\n", "\r\n"), "child.yaml": CHILD})
    expect(page.get_by_role("tab")).to_contain_text(["parent.yaml", "child.yaml"])
    expect(verdict(page)).to_contain_text("1 error")
    assert text(page) == PARENT
    findings(page).get_by_role("button", name="child.yaml:").first.click()
    expect(page.get_by_role("tab", selected=True)).to_have_text("child.yaml")
    page.get_by_role("tab", selected=True).press("ArrowLeft")
    expect(page.locator(".cm-lintRange-error")).to_have_text("1000")


def test_files_can_be_made_renamed_saved_and_closed(page: Page) -> None:
    page.get_by_role("button", name="New").click()
    page.keyboard.insert_text(MISSPELT)
    page.get_by_role("button", name="Rename").click()
    page.keyboard.type("stacks/jobs.yaml\n")
    expect(findings(page).get_by_role("button", name="stacks/jobs.yaml:5")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == ("jobs.yaml", MISSPELT)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("tab")).to_have_count(1)


def test_parameter_values_are_judged(page: Page) -> None:
    write(page, CHILD)
    expect(verdict(page)).to_have_text("No errors")
    page.get_by_label("Delay", exact=True).fill("1000")
    expect(verdict(page)).to_have_text("1 error")
    page.get_by_role("button", name="Clear values").click()
    expect(verdict(page)).to_have_text("No errors")


def test_the_region_and_the_pack_are_sent(page: Page) -> None:
    page.get_by_label("Region").select_option("eu-west-1")
    settle(page)
    with page.expect_response("**/v1/validate") as answer:
        page.get_by_label("Pack").select_option("baseline@1")
    sent = json.loads(answer.value.request.post_data or "")
    assert (answer.value.status, sent["regions"], sent["pack"]) == (200, ["eu-west-1"], "baseline@1")


def test_what_was_not_checked_is_shown(page: Page) -> None:
    write(page, "Transform: Count\n" + VALID)
    expect(verdict(page)).to_contain_text("not checked")
    expect(page.locator(".unchecked")).to_contain_text("Count")


def test_markup_stays_text(page: Page) -> None:
    drop(page, {"<img src=x onerror=alert(1)>.json": HOSTILE})
    expect(findings(page).first.locator(".message")).to_contain_text("<img src=x onerror=alert(1)>")
    page.locator(".cm-lintRange-error").first.hover()
    expect(page.locator(".cm-tooltip-lint")).to_contain_text("<img")
    expect(page.locator("main img[src]")).to_have_count(0)


def test_a_rule_is_found_read_and_tried(page: Page) -> None:
    page.get_by_role("link", name="Rules").click()
    page.get_by_label("Search the rules").fill("E3004")
    page.locator(".catalogue a").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("circular")
    rule = page.get_by_role("heading", level=1).inner_text()
    page.reload()
    page.get_by_role("button", name="Try it in the editor").click()
    expect(findings(page).get_by_role("link", name=rule).first).to_be_visible()


def test_an_error_text_is_explained_and_located(page: Page) -> None:
    write(page, VALID + "      QueueName: !Ref Missing\n")
    page.get_by_role("link", name="Explain").click()
    error = "Template format error: Unresolved resource dependencies [Missing] in the Resources block of the template"
    page.get_by_label("Error text").fill("the moon is made of cheese")
    expect(page.get_by_text("not an error text that stackvet knows")).to_be_visible()
    page.get_by_label("Error text").fill(error)
    page.get_by_role("button", name="template.yaml:6").click()
    expect(editor(page)).to_be_focused()


def test_a_token_is_asked_for(blank_page: Page, guarded_url: str) -> None:
    blank_page.goto(guarded_url)
    blank_page.get_by_label("Token").fill("wrong")
    blank_page.keyboard.press("Enter")
    expect(blank_page.get_by_text("refused that token")).to_be_visible()
    blank_page.get_by_label("Token").fill(TOKEN)
    blank_page.keyboard.press("Enter")
    expect(findings(blank_page).first).to_be_visible()
    expect(blank_page.get_by_label("Token")).to_have_count(0)


def test_an_outage_is_not_shown_as_a_pass(page: Page) -> None:
    page.route("**/v1/**", lambda route: route.abort())
    write(page, VALID)
    expect(verdict(page)).to_have_text("Not checked")
    expect(page.get_by_role("alert")).to_have_text("The service did not answer.")


def test_dark_mode_reaches_the_editor(page: Page) -> None:
    expect(page.locator(".cm-editor")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".cm-editor")).to_have_css("background-color", "rgb(24, 31, 38)")


@pytest.mark.parametrize("name", ["Check", "Explain", "Rules"])
def test_a_narrow_screen_needs_no_sideways_scrolling(page: Page, name: str) -> None:
    page.set_viewport_size({"width": 360, "height": 720})
    page.get_by_role("link", name=name, exact=True).click()
    expect(page).to_have_title(f"{name} · stackvet")
    assert page.get_by_role("main").evaluate("main => main.scrollWidth") <= 360
