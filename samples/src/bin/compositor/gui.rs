//! Runs egui, with a window's input or with none.

use std::sync::{Arc, Weak};

use anyhow::Result;
use egui::{
    Button, Color32, Context, Event, FontData, FontDefinitions, FontFamily, RawInput, Rect, RichText, Shape, Stroke,
    Theme, Ui, Vec2, ViewportId,
};
use winit::event::WindowEvent;
use winit::window::Window;

use crate::painter::{Drawing, Painter};

pub const ACCENT: Color32 = Color32::from_rgb(255, 190, 92);

pub struct Gui {
    pub painter: Painter,
    context: Context,
    input: Option<(Weak<Window>, egui_winit::State)>,
    waiting: Vec<Event>,
}

impl Gui {
    pub fn new() -> Result<Self> {
        let context = Context::default();
        context.set_fonts(fonts());
        context.set_theme(Theme::Dark);
        // On a software driver, one frame can take longer than a click may.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        context.global_style_mut(|style| {
            style.animation_time = 0.0;
            style.interaction.selectable_labels = false;
            style.spacing.item_spacing = egui::vec2(6.0, 5.0);
            style.visuals.panel_fill = Color32::from_rgb(22, 24, 33);
            style.visuals.selection.bg_fill = Color32::from_rgb(128, 84, 28);
            style.visuals.selection.stroke.color = Color32::WHITE;
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
            style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
            style.visuals.widgets.inactive.bg_fill = Color32::from_rgb(52, 56, 74);
            style.visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(42, 45, 60);
        });
        Ok(Self { painter: Painter::new()?, context, input: None, waiting: Vec::new() })
    }

    pub fn attach(&mut self, window: &Arc<Window>) {
        let scale = Some(window.scale_factor() as f32);
        let start = || egui_winit::State::new(self.context.clone(), ViewportId::ROOT, window, scale, None, None);
        let mut state = self.input.take().map_or_else(start, |(_, state)| state);
        // A key that went down in the window before may never be heard to come up.
        let _ = state.on_window_event(window, &WindowEvent::Focused(false));
        self.input = Some((Arc::downgrade(window), state));
    }

    pub fn event(&mut self, event: &WindowEvent) {
        if let Some((window, state)) = self.window() {
            let _ = state.on_window_event(&window, event);
        }
    }

    /// Lays out a screen of this size, in pixels.
    pub fn run(&mut self, [width, height]: [u32; 2], contents: impl FnMut(&mut Ui)) -> Drawing {
        let mut input =
            self.window().map(|(window, state)| state.take_egui_input(&window)).unwrap_or_else(|| RawInput {
                screen_rect: Some(Rect::from_x_y_ranges(0.0..=width as f32, 0.0..=height as f32)),
                ..RawInput::default()
            });
        // A slider misses a click or a drag that fits in one slow frame, so each press and release gets its own.
        self.waiting.append(&mut input.events);
        let button = self.waiting.iter().position(|event| matches!(event, Event::PointerButton { .. }));
        input.events.extend(self.waiting.drain(..button.map_or(self.waiting.len(), |index| index.max(1))));

        let mut output = self.context.run_ui(input, contents);
        if let Some((window, state)) = self.window() {
            state.handle_platform_output(&window, output.platform_output);
        }
        self.painter.update_textures(&mut output.textures_delta);
        let scale = output.pixels_per_point;
        Drawing { primitives: self.context.tessellate(output.shapes, scale), scale }
    }

    fn window(&mut self) -> Option<(Arc<Window>, &mut egui_winit::State)> {
        let (window, state) = self.input.as_mut()?;
        Some((window.upgrade()?, state))
    }
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("text".to_owned(), FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT).into());
    for family in [FontFamily::Proportional, FontFamily::Monospace] {
        fonts.families.insert(family, vec!["text".to_owned()]);
    }
    fonts
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).size(16.0).color(ACCENT));
}

/// A button with a triangle that points along `direction`. Says whether it was clicked.
pub fn arrow(ui: &mut Ui, direction: Vec2, is_enabled: bool) -> bool {
    let button = ui.add_enabled(is_enabled, Button::new("").min_size(egui::vec2(22.0, 18.0)));
    let (tip, side) = (4.0 * direction, 4.0 * direction.rot90());
    let corners = [tip, -side - 0.7 * tip, side - 0.7 * tip].map(|offset| button.rect.center() + offset);
    let ink = Color32::from_gray(if is_enabled { 220 } else { 90 });
    ui.painter().add(Shape::convex_polygon(corners.to_vec(), ink, Stroke::NONE));
    button.clicked()
}
