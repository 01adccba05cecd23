//! A figure, and the values to try for it.

use miniboss::Ratio;

use crate::Result;

const MAX_VALUES: u32 = 1_000;

/// Values are whole numbers, or basis points if the figure is a ratio.
pub struct Sweep {
    pub key: String,
    is_ratio: bool,
    pub from: u32,
    pub to: u32,
    step: u32,
}

impl Sweep {
    pub fn parse(sweep: &str, step: Option<&str>) -> Result<Self> {
        let parts =
            sweep.rsplit_once('=').and_then(|(key, range)| Some((key, range.split_once("..")?)));
        let (key, (from, to)) = parts.ok_or(
            "--sweep takes KEY=FROM..TO, such as enemies.1.stats.max_hp=100..160 or spread=0%..50%",
        )?;
        // The third dot of `0%...5%` would be read as a decimal point.
        if to.starts_with('.') {
            return Err(format!("a sweep has two dots, as in 1..5, and {sweep:?} has more").into());
        }
        let is_ratio = from.parse::<Ratio>().is_ok();
        let read = |text: &str| {
            let value = if is_ratio {
                text.parse().map(Ratio::basis_points).ok()
            } else {
                text.trim().parse().ok()
            };
            value.ok_or_else(|| format!("cannot read {text:?}: a sweep's ends and step are all whole numbers, or all percentages"))
        };
        let (from, to): (u32, u32) = (read(from)?, read(to)?);
        let range = to
            .checked_sub(from)
            .filter(|&range| range > 0)
            .ok_or("a sweep goes from a lower value to a higher one")?;
        let step = step.map_or(Ok(range.div_ceil(10)), read)?;
        if step == 0 || range / step > MAX_VALUES {
            return Err(
                format!("--step is too small: a sweep has at most {MAX_VALUES} steps").into()
            );
        }
        Ok(Self { key: key.trim().into(), is_ratio, from, to, step })
    }

    pub fn values(&self) -> impl Iterator<Item = u32> {
        (self.from..self.to).step_by(self.step as usize).chain([self.to])
    }

    pub fn show(&self, value: u32) -> String {
        if self.is_ratio { Ratio::from_basis_points(value).to_string() } else { value.to_string() }
    }

    pub fn toml(&self, value: u32) -> toml::Value {
        if self.is_ratio { self.show(value).into() } else { value.into() }
    }
}

#[test]
fn a_sweep_includes_both_ends() {
    let shown = |sweep, step| {
        Sweep::parse(sweep, step)
            .map(|sweep| sweep.values().map(|value| sweep.show(value)).collect::<Vec<_>>())
    };
    assert_eq!(shown("hp=1..8", Some("3")).unwrap(), ["1", "4", "7", "8"]);
    assert_eq!(shown("spread=0%..25%", Some("12.5%")).unwrap(), ["0%", "12.5%", "25%"]);
    for (sweep, step) in [
        ("hp", None),
        ("hp=9..1", None),
        ("hp=1...5", None),
        ("spread=0%...5%", None),
        ("hp=1..9%", None),
        ("hp=1..9", Some("0")),
        ("hp=1..9999", Some("1")),
    ] {
        assert!(shown(sweep, step).is_err(), "{sweep}");
    }
}
