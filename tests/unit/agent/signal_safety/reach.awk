# The search of check-signal-safety. A node of the graph is a symbol's address, or an import's name
# with "@" after it. An edge is any mention: a call, a jump, an address that is taken, or a pointer
# in a table.

function fromHex(text,    value, i) {
  for (i = 1; i <= length(text); i++) value = value * 16 + index("123456789abcdef", substr(text, i, 1))
  return value + 0
}

function importNode(symbol) {
  sub(/@.*/, "", symbol)
  name[symbol "@"] = symbol
  return symbol "@"
}

function addEdge(from, to) {
  if (to == from || (from, to) in has_edge) return
  has_edge[from, to] = 1
  edges[from] = edges[from] " " to
}

function reach(node, from) {
  if (node in parent) return
  parent[node] = from
  queue[++reached] = node
}

function complain(node, problem,    path) {
  for (; node != ""; node = parent[node]) path = "  " name[node] "\n" path
  printf "%s:\n%s", problem, path
  failed = 1
}

function containsAny(text, parts,    i) {
  for (i in parts) if (index(text, parts[i])) return 1
  return 0
}

BEGIN {
  split(allowed, words, " ")
  for (i in words) is_allowed[words[i]] = 1
  split(roots, root_texts, ";")
  split(indirect, indirect_texts, ";")
}

# ADDRESS SIZE TYPE NAME. Equal functions may share an address, so each name is looked at.
part == "symbols" && length($2) > 1 {
  node = fromHex($1)
  size[node] = fromHex($2)
  name[node] = substr($0, length($1 $2 $3) + 4)
  if ($3 ~ /^[bB]$/) size[node] = 0  # Zeroed data starts with no pointers.
  if ($3 !~ /^[tTwW]$/ || name[node] ~ /\.cold/) next
  if (name[node] ~ /\(int, siginfo_t\*, void\*\)( \[clone [^]]*\])*$/) {
    reach(node, "")
    handlers++
  }
  for (i in root_texts) {
    if (!index(name[node], root_texts[i])) continue
    reach(node, "")
    is_found[i] = 1
  }
}

part == "relocations" && $3 ~ /_RELATIVE$/ { pointer_at[fromHex($1)] = fromHex($4) }
part == "relocations" && $3 ~ /64$/ && NF > 4 { pointer_at[fromHex($1)] = importNode($5) }

part == "code" && /^[0-9a-f]+ <.*>:$/ {
  current = fromHex($1)
  # Only a switch's table may lead to the rarely run part of a function, which has its own symbol.
  symbol = substr($2, 2, length($2) - 3)
  if (sub(/\.cold(\.[0-9]+)?$/, "", symbol)) cold_part[symbol] = current
  else symbol_of[current] = symbol
  has_switch = 0
  next
}

# An instruction that ends in ADDRESS <SYMBOL+OFFSET>.
part == "code" && />$/ {
  symbol = substr($NF, 2, length($NF) - 2)
  offset = match(symbol, /\+0x[0-9a-f]+$/) ? fromHex(substr(symbol, RSTART + 3)) : 0
  node = symbol ~ /@(plt|GLIBC[^+]*)$/ ? importNode(symbol) : fromHex($(NF - 1)) - offset
  if (offset == 0 || offset < size[node]) addEdge(current, node)
}

# A switch loads an offset from its table and jumps. Any other jump through a pointer is a call.
part == "code" && /movslq .*,4\),/ { has_switch = 1 }
part == "code" && /(call|jmp)q? +\*/ && !/@GLIBC/ {
  if (/call/ || !has_switch) calls_indirectly[current] = 1
  has_switch = 0
}

END {
  if (handlers == 0) complain("", "The library has no signal handler, or no symbols")
  for (i in root_texts) if (!is_found[i]) complain("", "No function matches --root " root_texts[i])

  for (done = 1; done <= reached; done++) {
    node = queue[done]
    if (name[node] in is_allowed) continue
    # The C++ runtime is linked in. Its ways to allocate, throw and guard a static end a path too.
    if (node ~ /@$/ || name[node] ~ /^(__cxa_|operator (new|delete)|std::(terminate|__throw_))/) {
      complain(node, "A signal handler can reach " name[node])
      continue
    }
    if (node in calls_indirectly && !containsAny(name[node], indirect_texts)) {
      complain(node, "A signal handler calls through a pointer, which no --indirect allows")
    }
    count = split(edges[node], targets, " ")
    for (i = 1; i <= count; i++) reach(targets[i], node)
    if (symbol_of[node] in cold_part) reach(cold_part[symbol_of[node]], node)
    for (at = node + 0; at < node + size[node]; at += 8) if (at in pointer_at) reach(pointer_at[at], node)
  }
  print handlers + 0 " signal handlers reach " reached " symbols."
  exit failed
}
