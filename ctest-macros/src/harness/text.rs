// As in rstest, a string literal is parsed into a type that has `FromStr`. An inherent method is
// found before a trait's, so any other type gets the literal as it is.
pub(super) struct Text<T: ?Sized>(
    pub(super) &'static str,
    pub(super) std::marker::PhantomData<T>,
);

impl<T: std::str::FromStr> Text<T> {
    #[track_caller]
    pub(super) fn convert(self) -> T {
        let Ok(value) = self.0.parse() else {
            std::panic!("{:?} is not a valid {}", self.0, std::any::type_name::<T>());
        };
        value
    }
}

pub(super) trait Convert {
    fn convert(self) -> &'static str;
}

impl<T: ?Sized> Convert for Text<T> {
    fn convert(self) -> &'static str {
        self.0
    }
}
