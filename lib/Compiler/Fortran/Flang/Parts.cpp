/// \file
/// The one instance of Flang's tree walker, which is slow to compile.
#include "Compiler/Fortran/Flang/Parts.h"

#include <flang/Parser/parse-tree-visitor.h>

namespace shingle::compiler::fortran {
namespace {

template <class Node, class... Kinds>
constexpr bool IsOneOf = (std::is_same_v<Node, Kinds> || ...);

template <class Node, class Variant> struct IsListedIn;
template <class Node, class... Kinds>
struct IsListedIn<Node, std::variant<Kinds...>>
    : std::bool_constant<IsOneOf<const Node *, Kinds...>> {};

// NOLINTBEGIN(readability-identifier-naming): the walker dictates Pre and Post.
struct Collector {
  Parts Found;
  bool Descends = false;

  /// Tells whether to look into \p At.
  template <class Node> bool Pre(const Node &At) {
    if constexpr (IsListedIn<Node, Parts::Operand>::value) {
      Found.Operands.emplace_back(&At);
      return false;
    } else if constexpr (IsListedIn<Node, Parts::Inner>::value) {
      Found.Within.emplace_back(&At);
      return Descends;
    } else {
      note(At);
      // The second is the operator of a reduction.
      return !IsOneOf<Node, parser::OmpClause, parser::ProcedureDesignator>;
    }
  }
  template <class Node> void Post(const Node &) {}

  template <class Kind> void note(const parser::Statement<Kind> &At) {
    Found.Lines.push_back({At.source, At.label});
  }
  void note(const parser::UseStmt &At) { Found.Uses.push_back(&At); }
  void note(const parser::OmpClause &At) { Found.Clauses.push_back(&At); }
  void note(const parser::IoUnit &At) { Found.Unit = &At; }
  void note(const parser::OpenMPAtomicConstruct &) { name("atomic"); }
  void note(const parser::Verbatim &At) {
    name(At.source.ToString());
    Found.Lines.push_back({At.source, {}, true});
  }
  template <class Node> void note(const Node &At) {
    if constexpr (IsOneOf<Node, parser::ErrLabel, parser::EndLabel,
                          parser::EorLabel>) {
      Found.Labels.push_back(At.v);
    } else if constexpr (IsOneOf<Node, parser::OmpBlockDirective,
                                 parser::OmpLoopDirective,
                                 parser::OmpSectionsDirective,
                                 parser::OmpSimpleStandaloneDirective>) {
      name(llvm::omp::getOpenMPDirectiveName(At.v));
      Found.Lines.push_back({At.source, {}, true});
    }
  }
  void name(llvm::StringRef Directive) {
    if (Found.Directive.empty())
      Found.Directive = Directive.trim();
  }
};
// NOLINTEND(readability-identifier-naming)

} // namespace

template <class Node> Parts partsOf(const Node &Whole) {
  Collector Visitor;
  // A walk from the node itself would stop there.
  if constexpr (IsOneOf<Node, parser::OmpClause>)
    parser::Walk(Whole.u, Visitor);
  else
    parser::Walk(Whole, Visitor);
  return std::move(Visitor.Found);
}

template Parts partsOf(const parser::ActionStmt &);
template Parts partsOf(const parser::ExecutableConstruct &);
template Parts partsOf(const parser::OmpClause &);
template Parts partsOf(const parser::SpecificationPart &);
template Parts partsOf(const parser::TypeSpec &);

std::vector<const parser::UseStmt *> usesIn(const parser::Program &Whole) {
  Collector Visitor;
  Visitor.Descends = true;
  parser::Walk(Whole, Visitor);
  return std::move(Visitor.Found.Uses);
}

} // namespace shingle::compiler::fortran
