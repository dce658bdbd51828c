"""The playground in headless Chromium: checking, fixing, and its other pages."""

import json

import httpx
import pytest
from playwright.sync_api import Page, Route, expect

from playground import CHILD, SECRETIVE, drop, editor, findings, settle, text, verdict, write
from service import TOKEN
from templates import HOSTILE, MISSPELT, VALID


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


def test_parameter_values_are_judged(page: Page) -> None:
    write(page, CHILD)
    expect(verdict(page)).to_have_text("No errors")
    page.get_by_label("Delay", exact=True).fill("1000")
    expect(verdict(page)).to_have_text("1 error")
    page.get_by_role("button", name="Clear values").click()
    expect(verdict(page)).to_have_text("No errors")


def test_a_finding_marks_the_field_that_it_rests_on(page: Page) -> None:
    write(page, SECRETIVE)
    delay, name = page.get_by_label("Delay", exact=True), page.get_by_label("Name", exact=True)
    name.fill("orders")
    expect(delay).to_have_accessible_description("the template needs a value for Delay")
    delay.fill("1000")
    expect(delay).to_have_accessible_description("DelaySeconds is 1000, but must be at most 900")
    expect(delay).to_have_attribute("aria-invalid", "true")
    expect(name).to_have_attribute("aria-invalid", "false")
    delay.fill("10")
    expect(verdict(page)).to_have_text("No errors")
    expect(delay).to_have_attribute("aria-invalid", "false")


def test_a_parameter_file_is_shown_with_its_template_and_marks_no_field(page: Page) -> None:
    drop(page, {"app.yaml": CHILD, "prod.json": '[{"ParameterKey": "Delay", "ParameterValue": "1000"}]'})
    expect(verdict(page)).to_have_text("1 error")
    expect(page.locator(".pairings p")).to_have_text("prod.json went with app.yaml")
    expect(page.get_by_label("Delay", exact=True)).to_have_attribute("aria-invalid", "false")


def test_a_pairing_in_doubt_is_called_a_guess(page: Page) -> None:
    drop(page, {"app.yaml": SECRETIVE, "values.json": '{"Name": "orders"}'})
    expect(page.locator(".pairings p").first).to_have_text("values.json went with app.yaml a guess")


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


def test_terraforms_refusal_is_not_called_aws(page: Page, url: str) -> None:
    page.goto(f"{url}/#/rules/terraform-list-as-parameter")
    expect(page.get_by_role("heading", name="What Terraform says")).to_be_visible()
    page.get_by_role("button", name="Try it in the editor").click()
    expect(findings(page).first).to_contain_text("Terraform says")


def test_an_error_text_is_explained_and_located(page: Page) -> None:
    write(page, VALID + "      QueueName: !Ref Missing\n")
    page.get_by_role("link", name="Explain").click()
    error = "Template format error: Unresolved resource dependencies [Missing] in the Resources block of the template"
    page.get_by_label("Error text").fill("the moon is made of cheese")
    expect(page.get_by_text("not an error text that stackvet knows")).to_be_visible()
    page.get_by_label("Error text").fill(error)
    page.get_by_role("button", name="template.yaml:6").click()
    expect(editor(page)).to_be_focused()


def test_an_empty_editor_is_not_sent_with_an_error_text(page: Page) -> None:
    page.get_by_role("button", name="Close", exact=True).click()
    page.get_by_role("link", name="Explain").click()
    page.get_by_label("Error text").fill("Rate exceeded")
    expect(page.locator(".cause")).to_contain_text("throttled")
    expect(page.get_by_text("Other errors in your files")).to_have_count(0)


def test_a_log_is_explained_by_its_first_failure(page: Page) -> None:
    page.get_by_role("link", name="Explain").click()
    page.get_by_label("Error text").fill(
        "10:00:01 | CREATE_FAILED | AWS::SQS::Queue | Jobs User: arn:aws:iam::111122223333:user/ci is not authorized "
        "to perform: sqs:CreateQueue\n10:00:02 | CREATE_FAILED | AWS::SNS::Topic | News Resource creation cancelled"
    )
    expect(page.get_by_text("It began with")).to_contain_text("Jobs (AWS::SQS::Queue): CREATE_FAILED at 10:00:01")
    cause = page.locator(".cause")
    expect(cause.get_by_role("heading")).to_contain_text("sqs:CreateQueue")
    expect(cause.get_by_role("figure")).to_contain_text("aws sts get-caller-identity")
    expect(cause.get_by_role("link")).to_have_count(0)


def test_a_token_is_asked_for(blank_page: Page, guarded_url: str) -> None:
    blank_page.goto(guarded_url)
    blank_page.get_by_label("Token").fill("wrong")
    blank_page.keyboard.press("Enter")
    expect(blank_page.get_by_text("refused that token")).to_be_visible()
    blank_page.get_by_label("Token").fill(TOKEN)
    blank_page.keyboard.press("Enter")
    expect(findings(blank_page).first).to_be_visible()
    expect(blank_page.get_by_label("Token")).to_have_count(0)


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
