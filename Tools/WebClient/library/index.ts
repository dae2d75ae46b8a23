export { Client, type ClientCallbacks, type ClientOptions, type RoomRequest } from "./client.js";
export { FrameReader, type Login, type Socket } from "./connection.js";
export { dispatch, encode, PacketId } from "./generated/EngineHandler.js";
export { C_JOIN_Mode as JoinMode, ChatScope, Reason, type Room, type Wall } from "./generated/Tickroom_pb.js";
export type { Placement } from "./interpolator.js";
export type { Vec2 } from "./vec2.js";
export { step, type Character } from "./walk.js";
export { World, type Fields, type Thing } from "./world.js";
