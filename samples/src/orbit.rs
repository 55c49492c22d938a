//! Mouse and key handling for samples that circle one subject.

use glam::{Mat3, Mat4, Vec2, Vec3};
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::Key;

const RADIANS_PER_PIXEL: f32 = 0.006;
const PIXELS_PER_NOTCH: f32 = 40.0;

/// What the user has added to a camera's path, by dragging and with the wheel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orbit {
    /// The turn about the upright axis and the rise above the ground, in radians.
    pub turn: Vec2,
    /// The wheel's notches toward the subject.
    pub zoom: f32,
    cursor: Option<Vec2>,
    is_dragging: bool,
}

impl Orbit {
    /// Follows the mouse.
    pub fn event(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let now = Vec2::new(position.x as f32, position.y as f32);
                if let Some(before) = self.cursor.replace(now).filter(|_| self.is_dragging) {
                    self.turn += (now - before) * Vec2::new(-RADIANS_PER_PIXEL, RADIANS_PER_PIXEL);
                    self.turn.y = self.turn.y.clamp(-0.5, 1.5);
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => self.zoom += notches,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.zoom += pixels.y as f32 / PIXELS_PER_NOTCH;
            }
            _ => {}
        }
    }

    /// The view of `subject` from `distance`, at the path's `angles` with the user's added. It stays above the ground.
    pub fn view(&self, subject: Vec3, distance: f32, angles: Vec2) -> Mat4 {
        let Vec2 { x: turn, y: rise } = angles + self.turn;
        let frame = Mat3::from_rotation_y(turn) * Mat3::from_rotation_x(-rise.clamp(0.03, 1.55));
        Mat4::from_mat3(frame.transpose()) * Mat4::from_translation(-subject - frame.z_axis * distance)
    }
}

/// The character of a key that has just gone down, in lower case.
pub fn typed(event: &WindowEvent) -> Option<char> {
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state == ElementState::Pressed => {
            let Key::Character(text) = &event.logical_key else { return None };
            text.chars().next().map(|letter| letter.to_ascii_lowercase())
        }
        _ => None,
    }
}
