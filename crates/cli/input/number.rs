//! One number.

const NOT_WHOLE: &str = "is not a whole number";
const TOO_LARGE: &str = "does not fit in a signed 64-bit integer";

/// The exact value of a decimal such as `-12`, `"12"`, `12.` or `1.2e+01`, or what is wrong with it.
pub fn parse_number(token: &str) -> Result<i64, &'static str> {
    let token = token.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(token);
    let unsigned = token.strip_prefix(['+', '-', '−']).unwrap_or(token);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent: i16 = exponent.parse().map_err(|_| NOT_WHOLE)?;
    let digits = integer.bytes().chain(fraction.bytes());
    if integer.is_empty() || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return Err(NOT_WHOLE);
    }
    if integer.len() > 1 && integer.starts_with('0') {
        return Err("has a leading zero; write numbers without thousands separators");
    }
    if mantissa == unsigned && fraction.len() == 3 && integer.len() <= 3 && integer != "0" {
        return Err("may be a decimal or have a thousands separator; write it without the point");
    }
    let integer_length = integer.len().saturating_add_signed(exponent.into());
    if digits.clone().skip(integer_length).any(|digit| digit != b'0') {
        return Err(NOT_WHOLE);
    }
    let sign = if token.starts_with(['-', '−']) { -1 } else { 1 };
    let append_digit =
        |value: i64, digit: u8| value.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
    let mut integer_digits = digits.chain(std::iter::repeat(b'0')).take(integer_length);
    integer_digits.try_fold(0, append_digit).ok_or(TOO_LARGE)
}

/// The value and the length of the integer that starts `bytes`, if it has no `+` and no leading zero.
#[inline(always)]
pub fn parse_plain_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    // Signs are unpredictable, so they are applied without a branch.
    let sign_length = usize::from(*bytes.first()? == b'-');
    let digits = &bytes[sign_length..];
    let (magnitude, length) = atoi_simd::parse_prefix_pos::<i64, false>(digits).ok()?;
    ((digits[0] != b'0') | (length == 1))
        .then(|| (magnitude * (1 - 2 * sign_length as i64), sign_length + length))
}
