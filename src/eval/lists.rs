//! The functions that make or take lists: `Fn::Split`, `Fn::Select`, `Fn::Length`, `Fn::GetAZs` and `Fn::Cidr`.

use ipnet::IpNet;

use super::operands::{CIDR_NUMBER, SELECT_INDEX, ZONES_REGION};
use super::{Choice, Data, Operation, Part, Source, Stack, Unknown, Value};
use crate::catalogue::{Severity, coded, rule};
use crate::registry::Shape;
use crate::template::Function;
use crate::template::Pseudo;
use crate::words::count;

const MOST_CIDR_BLOCKS: usize = 256;
const MOST_ZONES: usize = 6;

const NO_SUCH_INDEX: &str = "Template error: Fn::Select cannot select nonexistent value at index {}";

rule!(SELECT_OUT_OF_RANGE {
    id: "select-out-of-range",
    constraint: (
        "index-in-list",
        refused("https://github.com/cloudtools/troposphere/issues/1483").says(&[NO_SUCH_INDEX])
    ),
    category: Types,
    summary: "`Fn::Select` asks for an item that its list does not have.",
    explanation: "The index counts from 0. A list parameter put inside `[ ]` makes a list of one item, and an empty string splits into one empty item.",
    cure: "Lower the index, or give the list more items.",
    cfn_lint: &["E1017"],
    example: "
          Resources:
            Jobs:
              Type: AWS::SQS::Queue
              Properties:
        -       QueueName: !Select [2, [orders, refunds]]
        +       QueueName: !Select [1, [orders, refunds]]
    ",
});

coded!(ZONE_INDEX {
    rule: SELECT_OUT_OF_RANGE,
    name: "zone-in-region",
    evidence: refused("https://github.com/F5Networks/f5-aws-cloudformation/issues/80").says(&[NO_SUCH_INDEX]),
    example: "
          Type: AWS::EC2::Subnet
        - Properties: {AvailabilityZone: !Select [6, !GetAZs '']}
        + Properties: {AvailabilityZone: !Select [1, !GetAZs '']}
    ",
});

rule!(CIDR_DOES_NOT_FIT {
    id: "cidr-function-range",
    constraint: (
        "blocks-fit",
        documented(
            "https://github.com/awsdocs/aws-cloudformation-user-guide/blob/1237e1c7/doc_source/intrinsic-function-reference-cidr.md"
        )
    ),
    category: Types,
    summary: "`Fn::Cidr` is asked for blocks that its range cannot hold.",
    explanation: "It cuts a CIDR block into 1 to 256 smaller ones. Its third argument is the number of host bits in each, so 8 gives a /24 in IPv4.",
    cure: "Ask for fewer or smaller blocks, or give a larger range.",
    cfn_lint: &["E1024"],
    sources: &[
        "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/intrinsic-function-reference-cidr.html"
    ],
    example: "
          Resources:
            Network:
              Type: AWS::EC2::VPC
              Properties:
        -       CidrBlock: !Select [0, !Cidr [10.0.0.0/16, 4, 24]]
        +       CidrBlock: !Select [0, !Cidr [10.0.0.0/16, 4, 8]]
    ",
});

fn whole_number(value: Value) -> Option<usize> {
    value.text()?.trim().parse().ok()
}

impl<'a> Stack<'a> {
    fn list_of(&self, items: &[Data<'a>], here: Value<'a>) -> Value<'a> {
        here.with(Data::List(
            self.session.arena.alloc_slice_fill_iter(items.iter().map(|&item| here.with(item).into())),
        ))
    }

    pub(super) fn split(&self, delimiter: Choice<'a>, text: Choice<'a>, here: Value<'a>) -> Choice<'a> {
        let delimiter = self
            .operand(delimiter, Shape::Scalar, "the delimiter of `Fn::Split`", Function::Split.aws_error())
            .or_unknown();
        let split_one = |text: Value<'a>| {
            let here = Value { guard: text.guard, reach: text.reach, origin: text.origin, ..here };
            match (text.text(), delimiter.text()) {
                (Some(whole), Some(between))
                    if !between.is_empty()
                        && self.session.charge(whole.matches(between).count() * size_of::<Value>()) =>
                {
                    self.list_of(&whole.split(between).map(Data::string).collect::<Vec<_>>(), here)
                }
                _ => {
                    let list = Unknown { variable: self.derive("split", &[delimiter, text]), ..Unknown::LIST };
                    self.computed(list, Operation::Split, &[delimiter.into(), text.into()], here)
                }
            }
        };
        self.choose(
            self.operand(text, Shape::Scalar, "what `Fn::Split` splits", Function::Split.aws_error())
                .each()
                .map(split_one),
            here,
        )
    }

    pub(super) fn select(&self, index: Choice<'a>, list: Choice<'a>, here: Value<'a>) -> Choice<'a> {
        let index = self.operand(index, Shape::Scalar, "the index of `Fn::Select`", Function::Select.aws_error());
        let list = self.operand(list, Shape::List, "the second argument of `Fn::Select`", Function::Select.aws_error());
        let pairs = index.each().flat_map(|index| list.each().map(move |list| (index, list)));
        let select_one = |(index, list): (Value<'a>, Value<'a>)| {
            let here = Value {
                guard: self.guards().and(index.guard, list.guard),
                reach: self.guards().and(index.reach, list.reach),
                ..here
            };
            if here.guard.is_possible() { Some(self.select_one(index, list, here)) } else { None }
        };
        self.choose(pairs.filter_map(select_one), here)
    }

    fn select_one(&self, index: Value<'a>, list: Value<'a>, here: Value<'a>) -> Choice<'a> {
        if index.text().is_some() && whole_number(index).is_none() {
            self.report_argument_value(
                &SELECT_INDEX,
                index,
                format!("the index of `Fn::Select` is {}, but must be a whole number from 0 up", index.shown()),
            );
            return here.into();
        }
        if let Some(position) = whole_number(index)
            && list.unknown().is_some_and(|list| list.source == Source::Zones)
        {
            self.check_zone_index(position, here);
        }
        let selected = |item| self.computed(item, Operation::Select, &[index.into(), list.into()], here).into();
        match (list.data, whole_number(index)) {
            (Data::List(items), Some(position)) => match items.get(position) {
                // Whether an item that is left out still counts is not known.
                Some(_) if items[..position].iter().flat_map(Choice::each).any(|item| item.is_absent()) => {
                    selected(Unknown::OPAQUE)
                }
                Some(&item) if item.span() == list.span => self.relocate(item, here),
                Some(&item) => {
                    self.choice_where(item, here.guard).under_key(self.session.arena, item.name(), here.key_span)
                }
                None => {
                    self.report_out_of_range(position, items, Value { origin: list.origin.or(index.origin), ..here });
                    here.into()
                }
            },
            (Data::Unknown(&Unknown { member: Some(member), .. }), _) => {
                let variable = self.derive("select", &[index, list]);
                selected(Unknown { variable, source: Source::Computed, ..*member })
            }
            _ => selected(Unknown::OPAQUE),
        }
    }

    fn report_out_of_range(&self, position: usize, items: &[Choice], here: Value<'a>) {
        let help = match items {
            [only] if only.each().all(|item| item.shape() == Shape::List) => {
                "Its one item is itself a list: remove the `[ ]` around it."
            }
            _ => "The index counts from 0.",
        };
        self.report(
            &SELECT_OUT_OF_RANGE,
            here,
            format!("`Fn::Select` asks for index {position} of a list that has {}", count(items.len(), "item")),
        )
        .help(help)
        .aws(&[&position.to_string()]);
    }

    pub(super) fn length(&self, list: Choice<'a>, here: Value<'a>) -> Choice<'a> {
        let length_of = |list: Value<'a>| {
            let data = match list.count() {
                Some((least, most)) if least == most => Data::string(self.session.arena.alloc_str(&most.to_string())),
                _ => self.computed(Unknown::STRING, Operation::Length, &[list.into()], here).data,
            };
            Value { guard: list.guard, reach: list.reach, ..here.with(data) }
        };
        self.choose(self.operand(list, Shape::List, "what `Fn::Length` counts", None).each().map(length_of), here)
    }

    pub(super) fn zones(&self, region: Choice<'a>, here: Value<'a>) -> Value<'a> {
        for region in self.operand(region, Shape::Scalar, "the region of `Fn::GetAZs`", None).each() {
            if let Some(name) =
                region.text().filter(|name| !name.is_empty() && self.session.registry.region(name).is_none())
            {
                self.report_argument_value(
                    &ZONES_REGION,
                    region,
                    format!("`Fn::GetAZs` takes a region, and {} is none", region.shown()),
                )
                .suggest_keyword(
                    self.files(),
                    name,
                    self.session.registry.regions().map(|region| region.name()),
                );
            }
        }
        let variable = self.derive("zones", &[region.or_unknown()]);
        // An empty string stands for the stack's own region.
        let own_region = here.with(self.pseudo(Pseudo::Region));
        let is_own = region.each().all(|region| region.is("") || region.is_same(&own_region));
        let operands: &[_] = if is_own { &[] } else { &[region] };
        self.computed(Unknown { source: Source::Zones, variable, ..Unknown::LIST }, Operation::Zones, operands, here)
    }

    fn check_zone_index(&self, position: usize, here: Value) {
        let (message, severity) = match position {
            MOST_ZONES.. => (format!("no region has more than {MOST_ZONES} availability zones"), Severity::Error),
            2.. if self.region().is_some_and(|region| region.name() == "us-west-1") => {
                ("most accounts have only 2 availability zones in us-west-1".to_owned(), Severity::Warning)
            }
            _ => return,
        };
        self.report(&ZONE_INDEX, here, format!("`Fn::Select` asks for the zone at index {position}, but {message}"))
            .help("The index counts from 0.")
            .aws(&[&position.to_string()])
            .at_most(severity);
    }

    pub(super) fn cidr(
        &self,
        block: Choice<'a>,
        count: Choice<'a>,
        bits: Option<Choice<'a>>,
        here: Value<'a>,
    ) -> Choice<'a> {
        let host_bits = bits.unwrap_or(here.into());
        let [count, bits] = [count, host_bits].map(|number| self.cidr_number(number));
        let cut = |block: Value<'a>| {
            let here = Value { guard: block.guard, reach: block.reach, ..here };
            let block_at = |index: usize| {
                let index = here.with(Data::string(self.session.arena.alloc_str(&index.to_string())));
                self.computed(Unknown::STRING, Operation::CidrBlock, &[block.into(), host_bits, index.into()], here)
                    .data
            };
            let blocks = match (block.text(), count, bits) {
                (Some(text), ..) if text.parse::<IpNet>().is_err() => {
                    Err(format!("{} is not a CIDR block such as `10.0.0.0/16`", block.shown()))
                }
                (_, Some(count), _) if !(1..=MOST_CIDR_BLOCKS).contains(&count) => {
                    Err(format!("`Fn::Cidr` makes 1 to {MOST_CIDR_BLOCKS} blocks, not {count}"))
                }
                (Some(text), Some(count), Some(bits)) => self
                    .cut_block(text, count, bits)
                    .ok_or_else(|| format!("`{text}` does not hold {count} blocks with {bits} host bits each")),
                (_, Some(count), _) => Ok((0..count).map(block_at).collect()),
                (_, None, _) => {
                    return self.computed(Unknown::LIST, Operation::CidrBlock, &[block.into(), host_bits], here);
                }
            };
            blocks.map(|blocks| self.list_of(&blocks, here)).unwrap_or_else(|message| {
                self.report(&CIDR_DOES_NOT_FIT, block, message)
                    .help("The arguments are the range, how many blocks, and the host bits in each: 8 gives a /24.");
                here
            })
        };
        self.choose(self.operand(block, Shape::Scalar, "the range of `Fn::Cidr`", None).each().map(cut), here)
    }

    fn cidr_number(&self, number: Choice<'a>) -> Option<usize> {
        let number = self.operand(number, Shape::Scalar, "each number of `Fn::Cidr`", None);
        let is_wordy = |part| matches!(part, Part::Known(text) if text.is_empty() || !text.trim().bytes().all(|byte| byte.is_ascii_digit()));
        for wrong in number.each().filter(|number| number.parts().any(is_wordy)) {
            self.report_argument_value(
                &CIDR_NUMBER,
                wrong,
                format!("`Fn::Cidr` takes a whole number here, not {}", wrong.shown()),
            );
        }
        whole_number(number.only()?)
    }

    fn cut_block(&self, range: &str, count: usize, bits: usize) -> Option<Vec<Data<'a>>> {
        let range: IpNet = range.parse().ok()?;
        let prefix = range.max_prefix_len().checked_sub(u8::try_from(bits).ok()?)?;
        let blocks: Vec<_> = range
            .subnets(prefix)
            .ok()?
            .take(count)
            .map(|block| Data::string(self.session.arena.alloc_str(&block.to_string())))
            .collect();
        if blocks.len() == count { Some(blocks) } else { None }
    }
}
