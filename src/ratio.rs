//! Exact percentages.
//!
//! Scaling is forced inline because statuses call it in the batch's loops, which vectorise only if
//! they hold no calls.

use core::{fmt, str::FromStr};

/// A ratio in basis points: 10,000 is 100%, and more is allowed.
///
/// ```
/// use miniboss::Ratio;
///
/// assert_eq!(Ratio::percent(29).scale(100), 29); // in floating point, 28
/// assert_eq!("12.5 %".parse(), Ok(Ratio::from_basis_points(1_250)));
/// assert_eq!(Ratio::from_basis_points(1_250).to_string(), "12.5%");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ratio(u32);

impl Ratio {
    /// 0%.
    pub const ZERO: Self = Self(0);
    /// 100%.
    pub const ONE: Self = Self(10_000);

    /// A whole percentage, which stops at the largest ratio.
    pub const fn percent(percent: u32) -> Self {
        Self(percent.saturating_mul(100))
    }

    /// A ratio in hundredths of a percent.
    pub const fn from_basis_points(basis_points: u32) -> Self {
        Self(basis_points)
    }

    /// This ratio in hundredths of a percent.
    pub const fn basis_points(self) -> u32 {
        self.0
    }

    /// `floor(value * ratio)`, exact, and stopping at `u32::MAX`.
    #[inline(always)]
    pub const fn scale(self, value: u32) -> u32 {
        let quotient = value as u64 * self.0 as u64 / 10_000;
        if quotient > u32::MAX as u64 { u32::MAX } else { quotient as u32 }
    }

    /// [`scale`](Self::scale) for a loop that should vectorise. Alone it is the slower.
    #[inline(always)]
    pub(crate) const fn scale_in_lanes(self, value: u32) -> u32 {
        // Elsewhere `f64` may be emulated, or rounded twice.
        if !cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"))
        {
            return self.scale(value);
        }
        // A 64-bit division does not vectorise, so this shifts out 16 and divides by 625 in `f64`.
        // - Doubles near `625 * BASE` are 1 apart, so adding to their bits is an exact sum.
        // - Doubles near `BASE` are 2^-10 apart, and its low 32 bits are 0, so the quotient's whole
        //   part is in bits 10 to 41.
        // - `0.0016` is a little above 1/625, by enough to add under 0.0005 here. Rounding adds as
        //   much at most, and cannot go below a whole number. The next is at least 0.0016 away.
        // Every step is monotonic, so a product that is too large for all this reaches the cap.
        const BASE: f64 = (2_000u64 << 32) as f64;
        const CAP: f64 = BASE + u32::MAX as f64;
        let sixteenths = (value as u64 * self.0 as u64) >> 4;
        let quotient = f64::from_bits((625.0 * BASE).to_bits() + sixteenths) * 0.001_6;
        (if quotient < CAP { quotient } else { CAP }.to_bits() >> 10) as u32
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 / 100, self.0 % 100) {
            (whole, 0) => write!(f, "{whole}%"),
            (whole, part) if part % 10 == 0 => write!(f, "{whole}.{}%", part / 10),
            (whole, part) => write!(f, "{whole}.{part:02}%"),
        }
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a text is not a [`Ratio`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseRatioError {
    /// The sign is missing, so `30` and `0.3` could each mean two things.
    #[error("it has no percent sign")]
    NoPercentSign,
    /// What stands before the sign is not a number of 0 or more.
    #[error("it is not a number of 0 or more")]
    NotANumber,
    /// It is finer than a basis point.
    #[error("it has more than two decimal places")]
    TooPrecise,
    /// It does not fit.
    #[error("it is more than {}", Ratio(u32::MAX))]
    TooLarge,
}

impl FromStr for Ratio {
    type Err = ParseRatioError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = text.trim().strip_suffix(['%', '％']);
        let number = number.ok_or(ParseRatioError::NoPercentSign)?.trim_end();
        let (whole, decimals) = number.split_once(['.', ',']).unwrap_or((number, ""));
        let digits = || whole.bytes().chain(decimals.bytes());
        if digits().next().is_none() || !digits().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseRatioError::NotANumber);
        }
        // Also refuses "1,000%", which reads as 1% in some countries and 1000% in others.
        if decimals.len() > 2 {
            return Err(ParseRatioError::TooPrecise);
        }
        digits()
            .chain(core::iter::repeat_n(b'0', 2 - decimals.len()))
            .try_fold(0u32, |sum, digit| sum.checked_mul(10)?.checked_add(u32::from(digit - b'0')))
            .map(Self)
            .ok_or(ParseRatioError::TooLarge)
    }
}
