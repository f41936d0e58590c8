/// \file
/// Terms as Fortran. Nothing reads this text back.
///
/// Fortran has no pointer arithmetic, and checks subscripts if asked to. So an
/// address is an integer, and what is loaded from an array is loaded by its
/// address. The text calls these functions of the runtime, which all give
/// `integer(8)`, and take it where they take a number:
///
///     shingle_address(x)        the address of a contiguous object, or 0 if it
///                               is absent or not allocated
///     shingle_first(a)          the same, of any array's first element
///     shingle_step(a, d)        the bytes between two elements in dimension d
///     shingle_load(address, n)  the signed integer of n bytes that is there
///     shingle_min, shingle_max, shingle_trips, shingle_comm_rank and
///     shingle_comm_size         as in C
///
/// It also calls `shingle_in_place()` and `shingle_status_ignore()`. The name
/// of a pointer to anything but a descriptor must be an expression for the
/// address that it holds. A variable that has no name may be given as `@` and
/// an expression for its address.
#ifndef SHINGLE_COMPILER_TERMS_FORTRANPRINTER_H
#define SHINGLE_COMPILER_TERMS_FORTRANPRINTER_H

#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

/// An `integer(8)` expression. For a pointer, that is its address.
std::string printFortran(const Term &Value);

/// A logical expression in brackets, as `if` needs it.
std::string printFortranCondition(const Term &Value);

/// The term in the user's own words, for messages. It need not compile.
std::string describeInFortran(const Term &Value);

} // namespace shingle::compiler

#endif
