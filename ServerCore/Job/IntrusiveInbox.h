#pragma once

#include <atomic>
#include <utility>

namespace tickroom::detail {

// A first-in, first-out list that any thread pushes to without a lock and one thread at a time pops from.
// It does not own its nodes.
template <class Node, Node* Node::*Next>
class IntrusiveInbox {
public:
    void Push(Node* node) {
        node->*Next = pushed_.load(std::memory_order_relaxed);
        while (!pushed_.compare_exchange_weak(node->*Next, node)) {
        }
    }

    // Any thread. It does not see nodes that the consumer has already set in order.
    bool HasPushed() const { return pushed_.load() != nullptr; }

    // The consumer alone.
    bool HasOrdered() const { return ordered_ != nullptr; }

    // The consumer alone. Null when empty.
    Node* Pop() {
        if (!ordered_ && HasPushed()) {
            // Pushes stack up newest first; taking them all and turning them over costs one atomic step per batch.
            for (Node* node = pushed_.exchange(nullptr); node;) {
                Node* older = node->*Next;
                node->*Next = ordered_;
                ordered_ = node;
                node = older;
            }
        }
        return ordered_ ? std::exchange(ordered_, ordered_->*Next) : nullptr;
    }

private:
    std::atomic<Node*> pushed_ = nullptr;
    alignas(64) Node* ordered_ = nullptr;
};

}  // namespace tickroom::detail
