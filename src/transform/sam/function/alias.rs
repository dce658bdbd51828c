//! `AutoPublishAlias`: a version for each change of the function, and an alias that points at it.

use crate::catalogue::coded;
use crate::transform::sam::Sam;
use crate::transform::sam::build::{HASH_LENGTH, map};
use crate::transform::sam::field::Field;
use crate::transform::sam::owner::Owner;
use crate::transform::sam::refusals::error_if;
use crate::transform::sam::rules::{INVALID_VALUE, LOGICAL_ID, raised_in};
use crate::words::quote;

coded!(ALIAS_NAME {
    rule: INVALID_VALUE,
    name: "alias-name",
    evidence: raised_in!("model/sam_resources.py"),
    example: "
          Transform: AWS::Serverless-2016-10-31
          Resources:
            Worker:
              Type: AWS::Serverless::Function
        -     Properties: {AutoPublishAlias: v1.0}
        +     Properties: {AutoPublishAlias: v1}
    ",
});

impl<'a> Sam<'a, '_> {
    /// Makes the version and the alias, and gives the alias's id.
    pub(super) fn publish_alias(&mut self, owner: Owner<'a>) -> Option<&'a str> {
        let name = owner.get("AutoPublishAlias").if_set()?;
        let (at, id) = (name.at, self.alias_id(owner, name));
        let prefix = owner.id_with("Version");
        let hash = owner.get("AutoPublishCodeSha256").if_set();
        let version = match hash.and_then(|hash| self.resolve(hash)).filter(|hash| !hash.text.is_empty()) {
            Some(hash) => at.join(&[
                prefix,
                &hash.text.chars().filter(char::is_ascii_alphanumeric).take(HASH_LENGTH).collect::<String>(),
            ]),
            None => self.hashed_id(prefix, owner.id),
        };
        if let Some(hash) = hash
            .filter(|hash| hash.text().is_some_and(|text| !text.chars().take(HASH_LENGTH).all(char::is_alphanumeric)))
        {
            self.refuse(
                &LOGICAL_ID,
                hash.span(),
                "`AutoPublishCodeSha256` goes into a logical id, so it must start with letters and digits",
            )
            .help("Give the hash in hexadecimal.");
        }
        self.add(
            owner,
            version,
            "AWS::Lambda::Version",
            map! {at;
                "FunctionName": at.reference(owner.id),
                "Description": owner.get("VersionDescription"),
            },
        );
        self.add(
            owner,
            id,
            "AWS::Lambda::Alias",
            map! {at;
                "Name": name.holding(at.built_from([name])),
                "FunctionName": at.reference(owner.id),
                "FunctionVersion": at.attribute(version, "Version"),
                "ProvisionedConcurrencyConfig": owner.get("ProvisionedConcurrencyConfig").if_set(),
            },
        );
        Some(id)
    }

    fn alias_id(&mut self, owner: Owner<'a>, name: Field<'a>) -> &'a str {
        let resolved = self.resolve(name);
        let text = resolved.map_or("", |resolved| resolved.text);
        let is_valid = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            && !text.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(resolved) = resolved
            && !is_valid
        {
            self.refuse_value(&ALIAS_NAME, name, &format!("is {}, which is no name for an alias", quote(text)))
                .help("Use letters, digits, hyphens and underscores, and not digits alone.")
                .at_most(error_if(resolved.is_certain));
        }
        let suffix = self.alphanumeric(owner.at.join(&[&text.replace('-', "D").replace('_', "U")]));
        let id = owner.at.join(&[owner.stem, "Alias", suffix]);
        if !resolved.is_some_and(|resolved| resolved.is_certain) {
            self.output.names.open_aliases.insert(owner.stem, id);
        }
        id
    }
}
