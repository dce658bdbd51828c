//! Terraform's conversions: to a variable's type, and to the one type that several values must share.

use hcl_edit::expr::Expression;

use super::eval::Scope;
use super::value::{self, Data, Member, Members, Value};
use crate::source::Span;

pub enum Type {
    /// The value stays as it is.
    Kept,
    /// Terraform's `any`. The value stays too, but the members of a collection must then share one type.
    Any,
    String,
    Number,
    Bool,
    /// A string, or whatever scalar the value is. Which, depends on something that is not known.
    Unsure,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Tuple(Vec<Type>),
    Object(Vec<Attribute>),
}

impl Type {
    fn is_open(&self) -> bool {
        match self {
            Self::Any => true,
            Self::List(item) | Self::Set(item) | Self::Map(item) => item.is_open(),
            Self::Tuple(items) => items.iter().any(Self::is_open),
            Self::Object(attributes) => attributes.iter().any(|attribute| attribute.ty.is_open()),
            _ => false,
        }
    }
}

pub struct Attribute {
    name: String,
    span: Span,
    ty: Type,
    default: Option<Value>,
}

/// The type that Terraform makes values share. None if it finds none, or if it is not sure which.
/// `has_unseen` says that there is one more value, of any type.
fn common_type(values: &[&Value], has_unseen: bool) -> Option<Type> {
    // A null has a type too, which is not kept.
    let has_unseen = has_unseen || values.iter().any(|it| it.is_null() || (!it.is_known && !it.is_text()));
    let seen: Vec<_> = values.iter().copied().filter(|it| !matches!(it.data, Data::Null | Data::Unknown)).collect();
    let has = |test: fn(&Data) -> bool| seen.iter().any(|value| test(&value.data));
    if seen.iter().all(|value| value.is_scalar()) {
        return if has(|data| matches!(data, Data::Text(_))) {
            Some(Type::String)
        } else if has(|data| matches!(data, Data::Bool(_))) && has(|data| matches!(data, Data::Number(_))) {
            None
        } else if has_unseen || has(|data| matches!(data, Data::Untyped(_))) {
            Some(Type::Unsure)
        } else {
            Some(Type::Kept)
        };
    }
    if seen.iter().all(|value| value.is_list()) {
        let lists: Vec<_> = seen.iter().filter_map(|value| value.items()).collect();
        let has_set = has(|data| matches!(data, Data::Set(_)));
        if has_set && seen.iter().any(|value| value.sequence().is_some_and(|items| !items.is_empty())) {
            return None;
        }
        let length = lists.first().map_or(0, |items| items.len());
        if !has_set && lists.iter().all(|items| items.len() == length) {
            let column = |index| common_type(&lists.iter().map(|items| &items[index]).collect::<Vec<_>>(), has_unseen);
            return (0..length).map(column).collect::<Option<_>>().map(Type::Tuple);
        }
        let item = Box::new(common_type(&lists.into_iter().flatten().collect::<Vec<_>>(), has_unseen)?);
        return Some(if has_set { Type::Set(item) } else { Type::List(item) });
    }
    if !seen.iter().all(|value| value.is_map()) {
        return None;
    }
    let maps: Vec<_> = seen.iter().filter_map(|value| value.members()).collect();
    match maps.first() {
        Some(first) if maps.iter().all(|members| members.names().eq(first.names())) => {
            let attribute = |(name, member): (&str, &Member)| {
                let column: Vec<_> = maps.iter().filter_map(|members| Some(&members.get(name)?.value)).collect();
                let ty = common_type(&column, has_unseen)?;
                Some(Attribute { name: name.to_owned(), span: member.key_span, ty, default: None })
            };
            first.iter().map(attribute).collect::<Option<_>>().map(Type::Object)
        }
        _ => {
            let values: Vec<_> = maps.into_iter().flat_map(Members::values).collect();
            Some(Type::Map(Box::new(common_type(&values, has_unseen)?)))
        }
    }
}

impl Scope<'_, '_> {
    /// The type that values take when they stand side by side.
    pub fn shared_type<'v>(&self, values: impl IntoIterator<Item = &'v Value>, has_unseen: bool) -> Option<Type> {
        let values: Vec<_> = values.into_iter().collect();
        if values.iter().all(|value| value.depth == 0 || self.spend(value.weight, value.span)) {
            common_type(&values, has_unseen)
        } else {
            None
        }
    }

    pub fn unified(&self, items: &[Value]) -> Option<Vec<Value>> {
        let ty = self.shared_type(items, false)?;
        Some(items.iter().map(|item| self.convert(item, &ty)).collect())
    }

    /// A variable's `type`.
    pub fn declared_type(&self, written: &Expression) -> Type {
        let inner = |written| Box::new(self.declared_type(written));
        let name = written.as_variable().map(|name| name.as_str()).or(written.as_str());
        let call = written.as_func_call().and_then(|call| Some((call.name.name.as_str(), call.args.get(0)?)));
        match (name, call) {
            _ if !self.spend(size_of::<Attribute>(), self.span(written)) => Type::Any,
            (Some("string"), _) => Type::String,
            (Some("number"), _) => Type::Number,
            (Some("bool"), _) => Type::Bool,
            (Some("list"), _) => Type::List(Box::new(Type::Any)),
            (Some("map"), _) => Type::Map(Box::new(Type::Any)),
            (_, Some(("optional", ty))) => self.declared_type(ty),
            (_, Some(("list", item))) => Type::List(inner(item)),
            (_, Some(("set", item))) => Type::Set(inner(item)),
            (_, Some(("map", item))) => Type::Map(inner(item)),
            (_, Some(("tuple", Expression::Array(items)))) => {
                Type::Tuple(items.iter().map(|item| self.declared_type(item)).collect())
            }
            (_, Some(("object", Expression::Object(attributes)))) => {
                let attributes = attributes.iter().filter_map(|(key, ty)| {
                    let default = ty.expr().as_func_call().and_then(|optional| optional.args.get(1));
                    Some(Attribute {
                        name: key.as_ident()?.as_str().to_owned(),
                        span: self.span(key),
                        ty: self.declared_type(ty.expr()),
                        default: default.map(|default| self.eval(default)),
                    })
                });
                Type::Object(attributes.collect())
            }
            _ => Type::Any,
        }
    }

    /// A value of another shape than the type is left as it is.
    pub fn convert(&self, value: &Value, ty: &Type) -> Value {
        let span = value.span;
        let data = match (ty, &value.data) {
            (Type::Kept | Type::Any, _) | (_, Data::Null) | (Type::String | Type::Unsure, Data::Text(_)) => None,
            _ if !self.spend(size_of::<[Value; 2]>(), span) => Some(Data::Unknown),
            (Type::String, _) => value.text().map(|text| Data::text(&text, span)),
            (Type::Unsure, _) => value.text().map(|text| Data::Untyped(text.into())),
            (Type::Number, _) if value.is_scalar() => Some(Data::number(value.number())),
            (Type::Bool, _) if value.is_scalar() => Some(value.truth().map_or(Data::Unknown, Data::Bool)),
            (Type::List(item), _) => {
                Some(self.convert_items(value, item).map_or(Data::UnknownList, |it| Data::List(it.into())))
            }
            (Type::Set(item), _) => {
                Some(self.convert_items(value, item).map_or(Data::UnknownList, |it| value::set_of(&it)))
            }
            (Type::Tuple(types), Data::List(items)) if types.len() == items.len() => {
                Some(Data::List(items.iter().zip(types).map(|(item, ty)| self.convert(item, ty)).collect()))
            }
            (Type::Map(item), Data::Map(members)) => Some(self.convert_members(members, item)),
            (Type::Object(attributes), Data::Map(members)) => Some(self.convert_object(members, attributes, span)),
            (Type::Map(_) | Type::Object(_), Data::OpenMap(members)) => {
                Some(Data::OpenMap(members.map(|member| self.convert(member, &Type::Unsure))))
            }
            (Type::Map(_) | Type::Object(_), _) => Some(Data::unknown_map()),
            _ => None,
        };
        let Some(data) = data else { return value.clone() };
        let is_secret = if value.is_scalar() { value.holds_secret } else { value.is_secret };
        data.at(span).concealed_if(is_secret)
    }

    fn convert_items(&self, value: &Value, ty: &Type) -> Option<Vec<Value>> {
        let items = value.items()?;
        if !self.spend(value.weight, value.span) {
            return None;
        }
        let converted: Vec<_> = items.iter().map(|item| self.convert(item, ty)).collect();
        if ty.is_open() { self.unified(&converted) } else { Some(converted) }
    }

    fn convert_members(&self, members: &Members, ty: &Type) -> Data {
        let bytes = members.names().map(|name| name.len() + size_of::<Member>()).sum();
        if members.values().next().is_some_and(|first| !self.spend(bytes, first.span)) {
            return Data::unknown_map();
        }
        let converted = members.map(|member| self.convert(member, ty));
        if !ty.is_open() {
            return Data::Map(converted);
        }
        let shared = self.shared_type(converted.values(), false);
        shared.map_or_else(Data::unknown_map, |ty| Data::Map(converted.map(|member| self.convert(member, &ty))))
    }

    /// Drops the members that the type lacks, and fills in its optional ones.
    fn convert_object(&self, members: &Members, attributes: &[Attribute], span: Span) -> Data {
        let defaults =
            attributes.iter().map(|it| it.default.as_ref().map_or(0, |default| default.weight) + it.name.len());
        if !self.spend(defaults.fold(size_of_val(attributes), usize::saturating_add), span) {
            return Data::unknown_map();
        }
        Data::map(attributes.iter().map(|Attribute { name, span: key_span, ty, default }| {
            let member = match (members.get(name), default) {
                (Some(given), None) => given.clone(),
                (Some(given), _) if !given.value.is_null() => given.clone(),
                _ => Member::new(*key_span, default.clone().unwrap_or_else(|| Data::Null.at(span))),
            };
            (name.clone(), Member { value: self.convert(&member.value, ty), ..member })
        }))
    }
}
