// NVRTC has no standard library. This is the part of one that the laws and GLM use, under each header's name.
#pragma once

#ifdef __CUDACC_RTC__

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using uintptr_t = unsigned long;

#define UINT32_MAX 0xFFFFFFFFU
#define INT32_MAX 0x7FFFFFFF
#define FLT_MAX 0x1.FFFFFEp127F
#define FLT_EPSILON 0x1p-23F
#define INFINITY __builtin_huge_valf()
#define M_PI 3.14159265358979323846
#ifndef assert
#define assert(condition) static_cast<void>(0)
#endif

namespace std {

using ::int16_t, ::int32_t, ::int64_t, ::int8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uint8_t;
using size_t = decltype(sizeof 0);
using ptrdiff_t = long;
enum class byte : unsigned char {};

using ::abs, ::fabs, ::ceil, ::floor, ::round, ::lround, ::trunc, ::fmod, ::modf, ::copysign, ::fma, ::fmin,
    ::fmax;
using ::acos, ::asin, ::atan, ::atan2, ::cos, ::sin, ::tan, ::cosh, ::sinh, ::tanh, ::acosh, ::asinh, ::atanh;
using ::cbrt, ::exp, ::exp2, ::expm1, ::log, ::log10, ::log1p, ::log2, ::pow, ::sqrt, ::hypot, ::erf, ::erfc;
using ::frexp, ::ldexp, ::isfinite, ::isinf, ::isnan, ::signbit, ::memcpy, ::memset;

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class T, size_t Size>
constexpr T* begin(T (&items)[Size]) {
  return items;
}
template <class T, size_t Size>
constexpr T* end(T (&items)[Size]) {
  return items + Size;
}
template <class T, class Value>
constexpr void fill(T* first, T* last, const Value& value) {
  for (; first != last; ++first) {
    *first = value;
  }
}

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;

template <class T>
struct type_identity {
  using type = T;
};
template <class T>
using type_identity_t = typename type_identity<T>::type;
template <class T>
struct make_unsigned;

template <class T>
struct numeric_limits {
  static constexpr bool is_integer = static_cast<T>(0.5) == 0;
  static constexpr bool is_iec559 = !is_integer;
  static constexpr bool is_signed = static_cast<T>(-1) < static_cast<T>(0);

  static constexpr T max() {
    if constexpr (is_integer) {
      return static_cast<T>(~0UL >> (64 - 8 * sizeof(T) + (is_signed ? 1 : 0)));
    } else {
      return static_cast<T>(sizeof(T) == 4 ? FLT_MAX : 0x1.FFFFFFFFFFFFFp1023);
    }
  }
  static constexpr T lowest() { return is_integer ? static_cast<T>(is_signed ? -max() - 1 : 0) : -max(); }
  static constexpr T epsilon() { return static_cast<T>(sizeof(T) == 4 ? 0x1p-23 : 0x1p-52); }
  static constexpr T infinity() { return static_cast<T>(INFINITY); }
};

template <class T, size_t Size>
struct array {
  T items[Size];

  constexpr T& operator[](size_t index) { return items[index]; }
  constexpr const T& operator[](size_t index) const { return items[index]; }
  constexpr size_t size() const { return Size; }
  constexpr T* begin() { return items; }
  constexpr T* end() { return items + Size; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + Size; }
};
template <class T, class... Others>
array(T, Others...) -> array<T, 1 + sizeof...(Others)>;

namespace numbers {
template <class T>
inline constexpr T pi_v = static_cast<T>(M_PI);
template <class T>
inline constexpr T sqrt2_v = static_cast<T>(1.41421356237309504880);
inline constexpr double pi = pi_v<double>;
inline constexpr double sqrt2 = sqrt2_v<double>;
inline constexpr double e = 2.71828182845904523536;
}  // namespace numbers

}  // namespace std

#endif
