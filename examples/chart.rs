//! Turns the last `cargo bench` into the chart in `docs/`, and prints its figures and ratios.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RATIOS: &[(&str, &str)] = &[
    ("pipeline/boxed", "pipeline/typed"),
    ("pipeline/boxed", "pipeline/batch"),
    ("battle/boxed_quiet", "battle/engine_own_controller"),
    ("battle/engine_refereed", "battle/engine_own_controller"),
    ("battle/engine_directed", "battle/engine_own_controller"),
    ("battle/engine_timeline", "battle/engine_own_controller"),
    ("battle/boxed_search", "battle/search"),
    ("battle/engine", "battle/flat"),
    ("battle/boxed", "battle/engine_events"),
    ("battle/weasel", "battle/engine_events"),
    ("battle/boss_table", "battle/boss_by_hand"),
    ("battle/duel_table", "battle/duel_by_hand"),
    ("battle/table_of_200", "battle/table_of_20"),
    ("battle/entities_4096", "battle/entities_64"),
    ("battle/recorded_500", "battle/unrecorded_500"),
    ("battle/simulate_threads_1", "battle/simulate_threads_2"),
    ("cards/engine", "cards/flat"),
    ("cards/engine_tuned", "cards/flat"),
];

/// Each benchmark's fastest sample, in nanoseconds for one element. On a shared machine noise only
/// ever adds time, and it comes in spells long enough to move a median.
fn read(criterion: &Path) -> Result<BTreeMap<String, f64>> {
    let mut times = BTreeMap::new();
    for group in ["pipeline", "battle", "cards"] {
        let folder = criterion.join(group);
        let entries = fs::read_dir(&folder)
            .map_err(|error| format!("{}: {error}; run `cargo bench` first", folder.display()))?;
        for entry in entries {
            let latest = entry?.path().join("new");
            let Ok(benchmark) = fs::read(latest.join("benchmark.json")) else { continue };
            let benchmark: Value = serde_json::from_slice(&benchmark)?;
            let sample: Value = serde_json::from_slice(&fs::read(latest.join("sample.json"))?)?;
            let column = |name: &str| {
                sample[name].as_array().into_iter().flatten().filter_map(Value::as_f64)
            };
            let fastest = column("times")
                .zip(column("iters"))
                .map(|(time, iters)| time / iters)
                .reduce(f64::min);
            let fields = (
                benchmark["full_id"].as_str(),
                fastest,
                benchmark["throughput"]["Elements"].as_f64(),
            );
            let (Some(name), Some(fastest), Some(elements)) = fields else {
                return Err(format!("{} is not as Criterion writes it", latest.display()).into());
            };
            times.insert(name.to_owned(), fastest / elements);
        }
    }
    Ok(times)
}

fn draw(times: &BTreeMap<String, f64>, path: &Path) -> Result<()> {
    let panels: [(&str, &str, &[&str]); 4] = [
        ("pipeline", "Nanoseconds for a hit", &["boxed", "flat", "typed", "batch"]),
        (
            "battle",
            "For a turn, setup included",
            &["boxed_quiet", "engine_own_controller", "boxed", "engine_events"],
        ),
        ("battle", "For a turn of a search", &["boxed_search", "search"]),
        ("cards", "For a command in a card game", &["flat", "engine", "engine_tuned"]),
    ];
    let height = |names: &[&str]| 64 + 34 * names.len() as u32;
    let total = panels.iter().map(|(.., names)| height(names)).sum();
    let canvas = SVGBackend::new(path, (790, total)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let label = |align| TextStyle::from(("sans-serif", 17)).pos(Pos::new(align, VPos::Center));
    let mut below = canvas.clone();
    for (group, title, names) in panels {
        let area;
        (area, below) = below.split_vertically(height(names));
        let time = |name| {
            times.get(&format!("{group}/{name}")).ok_or(format!("{group}/{name} has not been run"))
        };
        let bars = names.iter().map(time).collect::<std::result::Result<Vec<_>, _>>()?;
        let longest = bars.iter().fold(0.0, |longest, time| time.max(longest));
        area.draw_text(
            &format!("{title} (shorter is better; the library is in blue)"),
            &label(HPos::Left),
            (16, 24),
        )?;
        for ((name, time), y) in names.iter().copied().zip(bars).zip((62..).step_by(34)) {
            let colour = if name.starts_with("boxed") || name == "flat" {
                RGBColor(170, 170, 170)
            } else {
                RGBColor(31, 94, 168)
            };
            let end = 210 + (time / longest * 500.0) as i32;
            area.draw(&Rectangle::new([(210, y - 12), (end, y + 12)], colour.filled()))?;
            area.draw_text(name, &label(HPos::Right), (200, y))?;
            area.draw_text(&format!("{time:.1}"), &label(HPos::Left), (end + 8, y))?;
        }
    }
    Ok(canvas.present()?)
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), Into::into);
    let times = read(&target.join("criterion"))?;
    draw(&times, &root.join("docs/performance.svg"))?;
    for (name, time) in &times {
        println!("{name:<40}{time:>10.1} ns");
    }
    for (over, under) in RATIOS.iter().copied() {
        if let (Some(a), Some(b)) = (times.get(over), times.get(under)) {
            println!("{over} / {under} = {:.2}", a / b);
        }
    }
    Ok(())
}
