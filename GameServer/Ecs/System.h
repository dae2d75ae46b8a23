#pragma once

#include "GameServer/Ecs/SystemAccess.h"

namespace tickroom {

// A system written as a class. Its schedule owns it, and passes a SystemAccess as the constructor's first argument.
//
//     class Regenerate : public System {
//     public:
//         Regenerate(SystemAccess& access, int rate) : living_(access), rate_(rate) {}
//         void Run() override { living_.Each([&](Health& health) { health.points += rate_; }); }
//
//     private:
//         Query<Health, Without<Dead>> living_;
//         int rate_;
//     };
class System {
public:
    System() = default;
    virtual ~System() = default;
    System(const System&) = delete;
    System& operator=(const System&) = delete;

    virtual void Run() = 0;
};

}  // namespace tickroom
