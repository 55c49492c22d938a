//! What the effects of one chain have in common.

use std::any::Any;

use crate::resource::Texture;

#[derive(Default)]
pub(super) struct Shared {
    /// How often the chain has been applied.
    pub frame: u64,
    /// What an effect has asked for in this frame.
    pub material_scheme: Option<&'static str>,
    values: Vec<Box<dyn Any + Send>>,
    /// The host's textures for this frame. Names stay, so that a steady frame allocates nothing.
    inputs: Vec<(String, Option<Texture>)>,
}

impl Shared {
    pub fn set_input(&mut self, name: &str, texture: Texture) {
        match self.inputs.iter_mut().find(|input| input.0 == name) {
            Some(input) => input.1 = Some(texture),
            None => self.inputs.push((name.to_owned(), Some(texture))),
        }
    }

    pub fn input(&self, name: &str) -> Option<Texture> {
        self.inputs.iter().find(|input| input.0 == name)?.1
    }

    pub fn forget_inputs(&mut self) {
        self.inputs.iter_mut().for_each(|input| input.1 = None);
    }

    pub fn get<T: Any + Default + Send>(&mut self) -> &mut T {
        let index = self.values.iter().position(|value| value.is::<T>()).unwrap_or_else(|| {
            self.values.push(Box::new(T::default()));
            self.values.len() - 1
        });
        self.values[index].downcast_mut().expect("its type was just checked")
    }
}
