//! What an encounter may hold, but a designer is unlikely to mean.

use toml::Value;

use super::table_warnings;

pub struct Warning {
    /// The keys on the way to it. An entity is its number from 1.
    pub path: Vec<String>,
    pub text: String,
}

const PROGRESS: &str = "has no effect, since it holds a saved battle's progress";
const BESIDE_RECIPE: &str = "has no effect beside `recipe`: put it in the recipe itself";

/// Keys of an entity that never have an effect. `*` is any key.
const IDLE: [(&str, &str, &str); 5] = [
    ("controller.Table.progress", PROGRESS, ": to change how it begins, set `opening`"),
    ("controller.*.cadence", PROGRESS, ": to change how often it acts, set `every`"),
    ("controller.*.spent", PROGRESS, ": to change when it enrages, set `threshold`"),
    ("statuses.*.begun", PROGRESS, ": to change how long it stays, set `lasts`"),
    ("data", "has no effect, since these rules have none", ""),
];

/// `document` must be one that opens, and `text` what it was read from.
pub fn find(document: &Value, text: &str) -> Vec<Warning> {
    let root = Node { path: Vec::new(), value: document };
    let mut entities: Vec<Node> = ["party.*", "enemies.*"].map(|all| root.at(all)).concat();
    let mut unused = root.at("recipes.*");
    let mut warnings = Vec::new();
    while let Some(entity) = entities.pop() {
        for key in
            [entity.at("controller.Summoner.adds.recipe"), entity.in_table("summon")].concat()
        {
            entities
                .extend(unused.extract_if(.., |recipe| Some(recipe.key()) == key.value.as_str()));
        }
        check(&entity, &mut warnings);
        warnings.extend(table_warnings::find(&entity, &root, text));
    }
    warnings.extend(unused.iter().map(|recipe| recipe.warn("has no effect: no one summons it")));
    warnings
}

fn check(entity: &Node, warnings: &mut Vec<Warning>) {
    let mut warn = |pattern: &str, applies: &dyn Fn(&Node) -> bool, text: &str| {
        let found = entity.at(pattern).into_iter().filter(applies);
        warnings.extend(found.map(|node| node.warn(text)));
    };
    for (pattern, why, instead) in IDLE {
        warn(pattern, &|_| true, &format!("{why}{instead}"));
    }
    let stateless = |state: &Node| state.value.is_table() || state.value.is_array();
    warn("statuses.*.state", &stateless, "has no effect, since this status has none");
    if !entity.at("controller.Summoner.adds.recipe").is_empty() {
        warn("controller.Summoner.adds.*", &|figure| figure.key() != "recipe", BESIDE_RECIPE);
    }
    let hp = entity.value.get("hp");
    if hp == Some(&0.into()) || hp == Some(&0.0.into()) {
        let unused = |node: &Node| matches!(node.key(), "statuses" | "controller");
        warn("*", &unused, "has no effect at 0 HP, since no one rises under these rules");
    }

    // Stats may also be a list, which starts with max HP.
    let has_max_hp = ["stats.max_hp", "stats.1"].iter().any(|key| !entity.at(key).is_empty());
    if let Some(name) = entity.value.get("name").and_then(Value::as_str).filter(|_| !has_max_hp) {
        let text =
            format!("{name} has no `max_hp`, and so has 1 HP: add stats = {{ max_hp = 60 }}");
        warnings.push(Warning { path: entity.path.clone(), text });
    }
}

#[derive(Clone)]
pub struct Node<'a> {
    pub path: Vec<String>,
    pub value: &'a Value,
}

impl Node<'_> {
    /// Every value that a dotted pattern leads to.
    pub fn at(&self, pattern: &str) -> Vec<Self> {
        pattern.split('.').fold(vec![self.clone()], |nodes, step| {
            let children = nodes.iter().flat_map(Self::children);
            children.filter(|child| step == "*" || child.key().eq_ignore_ascii_case(step)).collect()
        })
    }

    /// Every value of this key in an entity's move table.
    pub fn in_table(&self, key: &str) -> Vec<Self> {
        self.at("controller.Table")
            .iter()
            .flat_map(Self::and_all_inside)
            .flat_map(|owner| owner.at(key))
            .collect()
    }

    pub fn and_all_inside(&self) -> Vec<Self> {
        [self.clone()]
            .into_iter()
            .chain(self.children().iter().flat_map(Self::and_all_inside))
            .collect()
    }

    fn children(&self) -> Vec<Self> {
        let child = |key: String, value| Self { path: [&self.path[..], &[key]].concat(), value };
        match self.value {
            Value::Table(table) => table.iter().map(|(key, one)| child(key.clone(), one)).collect(),
            Value::Array(items) => {
                (1_u32..).zip(items).map(|(number, one)| child(number.to_string(), one)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn warn(&self, text: &str) -> Warning {
        Warning { path: self.path.clone(), text: format!("`{}` {text}", self.key()) }
    }
}
