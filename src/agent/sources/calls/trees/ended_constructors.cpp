#include "agent/sources/calls/trees/ended_constructors.h"

#include <span>

#include "agent/jvmti/calls.h"

namespace jloupe::agent {
namespace {

constexpr jint kFramesOfProbe = 3;

bool isConstructorOf(jvmtiEnv* jvmti, JNIEnv* env, jmethodID method, const SiteRecord& wanted) {
  char* name = nullptr;
  jvmti->GetMethodName(method, &name, nullptr, nullptr);
  if (takeString(jvmti, name) != "<init>") return false;
  char* descriptor = nullptr;
  jvmti->GetMethodName(method, nullptr, &descriptor, nullptr);
  jclass holder = nullptr;
  if (takeString(jvmti, descriptor) != wanted.site.descriptor ||
      jvmti->GetMethodDeclaringClass(method, &holder) != JVMTI_ERROR_NONE) {
    return false;
  }
  const bool is_same = nameOfClass(jvmti, holder) == wanted.holder;
  env->DeleteLocalRef(holder);
  return is_same;
}

// It is usually near the top.
bool isOnStack(jvmtiEnv* jvmti, JNIEnv* env, jint depth, const SiteRecord& constructor) {
  for (std::vector<jvmtiFrameInfo> frames(8);; frames.resize(4 * frames.size())) {
    jint count = 0;
    const auto room = static_cast<jint>(frames.size());
    jvmti->GetStackTrace(nullptr, depth, room, frames.data(), &count);
    for (const jvmtiFrameInfo& frame : std::span(frames).first(count)) {
      if (isConstructorOf(jvmti, env, frame.method, constructor)) return true;
    }
    if (count < room) return false;
    depth += count;
  }
}

}  // namespace

void leaveEndedConstructors(jvmtiEnv* jvmti, JNIEnv* env, const Catalog& catalog, CallTree& tree,
                            SiteId site) {
  const bool is_entering = catalog.find(site).site.allocated.empty();
  while (true) {
    const auto& node = TreeMemory::at<CallNode>(tree.current.get());
    const SiteRecord current = catalog.find(node.site());
    if (current.site.name != "<init>" ||
        isOnStack(jvmti, env, kFramesOfProbe + (is_entering ? 1 : 0), current)) {
      return;
    }
    if (node.parent() == 0) return tree.current.set(tree.root | kFlatNode);
    tree.current.set(node.parent());
  }
}

}  // namespace jloupe::agent
