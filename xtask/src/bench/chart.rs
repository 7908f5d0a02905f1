//! Charts, as SVG.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 760;
const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(0xA8, 0xB0, 0xB8);
/// They stay apart for colour-blind readers.
const COLOURS: [RGBColor; 3] =
    [RGBColor(0x00, 0x72, 0xB2), RGBColor(0xE6, 0x9F, 0x00), RGBColor(0x00, 0x9E, 0x73)];

/// A yardstick's bar and ours, each with its length and its label.
pub(super) struct Group {
    pub name: &'static str,
    pub bars: [(f64, String); 2],
}

pub(super) fn bars(file: &Path, title: &str, series: [&str; 2], groups: &[Group]) -> Result<()> {
    const TOP: i32 = 72;
    const LEFT: i32 = 150;
    const BAR: i32 = 18;
    const GROUP: i32 = 2 * BAR + 14;
    let height = TOP + GROUP * groups.len() as i32;
    let page = SVGBackend::new(file, (WIDTH, height as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    let text = |text: &str, size, side, at| {
        page.draw_text(text, &TextStyle::from((FONT, size)).pos(Pos::new(side, VPos::Center)), at)
    };
    let bar = |colour: RGBColor, (x, y), length, label: &str| {
        page.draw(&Rectangle::new([(x, y), (x + length, y + BAR - 2)], colour.filled()))?;
        text(label, 16, HPos::Left, (x + length + 6, y + BAR / 2))
    };

    text(title, 20, HPos::Left, (LEFT, 20))?;
    let colours = [GREY, COLOURS[0]];
    for ((name, colour), x) in series.into_iter().zip(colours).zip([LEFT, LEFT + 300]) {
        bar(colour, (x, 40), BAR, name)?;
    }
    let longest = groups.iter().flat_map(|group| &group.bars).map(|bar| bar.0).fold(0.0, f64::max);
    let scale = f64::from(WIDTH as i32 - LEFT - 80) / longest;
    for (group, y) in groups.iter().zip((TOP..).step_by(GROUP as usize)) {
        text(group.name, 16, HPos::Right, (LEFT - 10, y + BAR))?;
        for (((length, label), colour), y) in group.bars.iter().zip(colours).zip([y, y + BAR]) {
            bar(colour, (LEFT, y), (length * scale) as i32, label)?;
        }
    }
    page.present()?;
    eprintln!("Drawn in {}", file.display());
    Ok(())
}

pub(super) struct Panel {
    pub title: &'static str,
    /// Each one's name, and its value at each step.
    pub lines: Vec<(&'static str, Vec<Option<f64>>)>,
}

pub(super) fn lines(file: &Path, steps: &[&str], panels: &[Panel]) -> Result<()> {
    let page = SVGBackend::new(file, (WIDTH, 300 * panels.len() as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    for (panel, area) in panels.iter().zip(page.split_evenly((panels.len(), 1))) {
        let values = panel.lines.iter().flat_map(|(_, values)| values.iter().flatten());
        let highest = values.copied().fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(&area)
            .caption(panel.title, (FONT, 20))
            .margin(16)
            .margin_right(50)
            .x_label_area_size(24)
            .y_label_area_size(44)
            .build_cartesian_2d(0..(steps.len() - 1).max(1), 0.0..highest * 1.1)?;
        let step = |at: &usize| steps.get(*at).copied().unwrap_or_default().to_owned();
        let mut mesh = chart.configure_mesh();
        mesh.light_line_style(TRANSPARENT)
            .x_labels(8)
            .x_label_formatter(&step)
            .label_style((FONT, 14))
            .draw()?;
        for ((name, values), colour) in panel.lines.iter().zip(COLOURS) {
            let points = values.iter().enumerate().filter_map(|(at, value)| Some((at, (*value)?)));
            let line = LineSeries::new(points, colour.filled().stroke_width(2)).point_size(3);
            let key = move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2));
            chart.draw_series(line)?.label(*name).legend(key);
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::LowerLeft).label_font((FONT, 14)).draw()?;
    }
    page.present()?;
    eprintln!("Drawn in {}", file.display());
    Ok(())
}
