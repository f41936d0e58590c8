/// \file
/// Generated code stands where a site begins, and can use only what has a name
/// there. Each language has its own rules for that, so its front end answers.
/// An answer never says what the code does, only how to write something.
///
/// An empty optional means that it cannot be written at the site. The analysis
/// then takes the value as unknown, which costs precision and never safety.
#ifndef SHINGLE_COMPILER_EFFECTS_NAMES_H
#define SHINGLE_COMPILER_EFFECTS_NAMES_H

#include "Compiler/Terms/Term.h"

namespace shingle::compiler {

struct Section;

class Names {
public:
  virtual ~Names() = default;

  /// How far the evaluation has come since the site began.
  struct Vantage {
    bool InCallee;
    /// Since then, the site's function has declared a variable; or something
    /// else, such as a type. Either may hide a name.
    bool NewVariables, NewNames;
  };

  struct Spelling {
    std::string Text;
    /// See Atom::Compound.
    bool Compound = false;
  };

  virtual std::optional<std::string>
  spell(const ir::Symbol &Variable) const = 0;
  /// Whether generated code may take its address, given that it can spell it.
  virtual bool hasAddress(const ir::Symbol &) const { return true; }
  /// \p Constant is a NamedConstant, or a case of a Switch with one value.
  virtual std::optional<Spelling> spell(const ir::Node &Constant,
                                        Vantage From) const = 0;
  /// The user's own words for \p Argument, if they mean the same at the site.
  virtual std::optional<std::string> quote(const ir::Node &Argument,
                                           Vantage From) const = 0;
  /// Whether a floating-point expression rounds alike wherever it is written,
  /// as it need not under `-ffast-math`.
  virtual bool roundsAlike() const { return true; }

  /// The names of an integer type and of a pointer, for casts.
  virtual std::optional<std::string> spellInteger(const ir::Type &) const = 0;
  virtual std::optional<std::string> spellPointerTo(const ir::Type &) const = 0;
  /// An expression for the size of a type, in bytes.
  virtual std::optional<std::string> spellSize(const ir::Type &) const = 0;
  /// For diagnostics.
  virtual std::string describe(const ir::Type &) const = 0;

  /// A named constant, which generated code can spell as the clause does.
  struct Enumerator {};
  /// What a word in a clause means: nothing, a field of Self, the object that
  /// an expression designates, or a constant of that name.
  using Meaning = std::variant<std::monostate, const ir::Field *,
                               const ir::Node *, Enumerator>;
  virtual Meaning lookUp(const std::string &Word) const = 0;

  /// Code that touches what \p Listed names, in a language whose sections are
  /// not C's. Its names are those of \p Loop, which may be null, and then those
  /// of the site.
  virtual const ir::Node *touching(const Section & /*Listed*/, bool /*Writes*/,
                                   const ir::Node * /*Loop*/) const {
    return nullptr;
  }

  // The rest concerns members that may be private or hidden. The defaults suit
  // a language that has none.

  /// \p Written says that the site's own function selects the field.
  virtual bool canAccess(const ir::Field &, bool /*Written*/) const {
    return true;
  }
  /// Whether its name finds another member in an object of the given type.
  virtual bool isHidden(const ir::Field &, const ir::Type &) const {
    return false;
  }
  virtual bool canConvert(const ir::Type & /*Derived*/,
                          const ir::Type & /*Base*/) const {
    return true;
  }
  /// Whether generated code may call a container's `size()` or the like, or
  /// subscript it. The type is that of the whole object, or null if unknown.
  virtual bool canInquire(const ir::Type *, Inquiry) const { return true; }
  virtual bool canSubscript(const ir::Type *) const { return true; }

  struct Method {
    /// A Getter or an Accessor.
    Operator Op;
    /// Only a constant view of the object is sure to select it.
    bool OnConstant = false;
  };
  /// The public methods that only return a private field, or its elements.
  struct Getters {
    std::optional<Method> Value = {}, Elements = {};
  };
  virtual Getters gettersOf(const ir::Field &, const ir::Type & /*Object*/,
                            bool /*IsConstant*/) const {
    return {};
  }
  /// How to call a method, with integer arguments, on such an object.
  virtual std::optional<Method> accessor(const ir::Function &,
                                         const ir::Type & /*Object*/,
                                         bool /*IsConstant*/) const {
    return std::nullopt;
  }
};

} // namespace shingle::compiler

#endif
