//===- AsmOperands.cpp - Accepts asm operands with no comma between -------===//

#include "frontend/Hooks.h"

using namespace clang;

namespace tl_atomic {

void AsmOperands::see(Token &Next) {
  if (Next.is(tok::kw_asm)) {
    InAsm = true;
    InOperands = FollowsOperand = false;
    Depth = 0;
  }
  if (!InAsm)
    return;
  Depth += Next.is(tok::l_paren) - Next.is(tok::r_paren);
  InOperands |= Depth == 1 && Next.isOneOf(tok::colon, tok::coloncolon);
  InAsm = Depth > 0 || !Next.isOneOf(tok::r_paren, tok::semi);
  const bool EndsOperand = InOperands && Depth == 1 && Next.is(tok::r_paren);
  if (std::exchange(FollowsOperand, EndsOperand) &&
      Next.is(tok::string_literal))
    replaceToken(Next, {makeToken(",", Next, PP), Next}, PP);
}

} // namespace tl_atomic
