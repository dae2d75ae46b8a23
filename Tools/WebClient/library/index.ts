export { Client, type ClientCallbacks, type ClientOptions, type RoomRequest } from "./client.js";
export { FrameReader, type Login, type Socket } from "./connection.js";
export { integerOf, type Fields } from "./fields.js";
export { dispatch, encode, PacketId } from "./generated/EngineHandler.js";
export {
    C_CHARACTERS_Action as CharacterAction,
    C_JOIN_Mode as JoinMode,
    C_PARTY_Action as PartyAction,
    ChatScope,
    Reason,
    type NamedPlayer,
    type Room,
    type Wall,
} from "./generated/Tickroom_pb.js";
export type { GroundShapes } from "./ground.js";
export type { Placement } from "./interpolator.js";
export type { Party } from "./party.js";
export type { StepFunction, Stride } from "./stride.js";
export type { RowKey, Thing } from "./thing.js";
export type { Spot, Vec2 } from "./vec2.js";
export { step, type Character } from "./walk.js";
export { World } from "./world.js";
