//! The usual design of statuses, for both baselines: a list of trait objects, holding only those
//! that are present.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::any::Any;

pub fn scale(value: u32, basis_points: u32) -> u32 {
    (u64::from(value) * u64::from(basis_points) / 10_000).min(u32::MAX.into()) as u32
}

pub trait Status: Any {
    fn name(&self) -> &'static str;
    fn strength(&self) -> u32;
    fn boxed_clone(&self) -> Box<dyn Status>;

    /// Becomes a copy of `source`, if that is of its type.
    fn overwrite(&mut self, source: &dyn Any) -> bool;

    fn multiply(&self, attack: u32) -> u32 {
        attack
    }

    fn absorb(&mut self, _damage: u32) -> u32 {
        0
    }

    fn reflect(&self, _lost: u32) -> u32 {
        0
    }

    fn is_spent(&self) -> bool {
        false
    }
}

impl Clone for Box<dyn Status> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// The two ways in which a trait object is copied: into a new box, or into one that it has.
macro_rules! copies {
    ($object:path) => {
        fn boxed_clone(&self) -> Box<dyn $object> {
            Box::new(self.clone())
        }

        fn overwrite(&mut self, source: &dyn Any) -> bool {
            source.downcast_ref().map(|source| self.clone_from(source)).is_some()
        }
    };
}
#[allow(unused_imports, reason = "each benchmark uses a part")]
pub(crate) use copies;

macro_rules! status {
    ($name:ident { $($hooks:tt)* }) => {
        #[derive(Clone)]
        pub struct $name(pub u32);

        impl Status for $name {
            fn name(&self) -> &'static str {
                stringify!($name)
            }

            fn strength(&self) -> u32 {
                self.0
            }

            copies!(Status);

            $($hooks)*
        }
    };
}

status!(Shield {
    fn absorb(&mut self, damage: u32) -> u32 {
        let absorbed = damage.min(self.0);
        self.0 -= absorbed;
        absorbed
    }

    fn is_spent(&self) -> bool {
        self.0 == 0
    }
});

status!(Reflect {
    fn reflect(&self, lost: u32) -> u32 {
        scale(lost, self.0)
    }
});

status!(Enrage {
    fn multiply(&self, attack: u32) -> u32 {
        scale(attack, self.0)
    }
});
