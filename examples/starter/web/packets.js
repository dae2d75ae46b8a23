// The game's own packets and calls, as the last build of the server found them in the .proto file.
import { create, createFileRegistry, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";

const HEADER_BYTES = 4;
const MAX_FRAME_BYTES = 65535;

const [description, lock] = await Promise.all([
    fetch("lib/packets.binpb").then((response) => response.arrayBuffer()),
    fetch("lib/packets.lock").then((response) => response.text()),
]);
const types = [...createFileRegistry(fromBinary(FileDescriptorSetSchema, new Uint8Array(description)))];
const findType = (name) => types.find((type) => type.name === name);
const packets = [...lock.matchAll(/^(\d+) (\w+)\s*$/gm)].map(([, id, name]) => ({ id: +id, type: findType(name) }));

/** A frame for `client.sendPacket`, as in `encode("C_BANK", {})`. */
export function encode(name, fields) {
    const packet = packets.find(({ type }) => type.name === name);
    if (!packet) throw new Error(`there is no packet ${name}`);
    const body = toBinary(packet.type, create(packet.type, fields));
    const frame = new Uint8Array(HEADER_BYTES + body.length);
    if (frame.length > MAX_FRAME_BYTES) throw new RangeError(`this ${name} is too large for a packet`);
    const header = new DataView(frame.buffer);
    header.setUint16(0, frame.length, true);
    header.setUint16(2, packet.id, true);
    frame.set(body, HEADER_BYTES);
    return frame;
}

/** Gives a packet to the handler that has its name. One that is newer than this page is left out. */
export function dispatch(handlers, id, body) {
    const type = packets.find((packet) => packet.id === id)?.type;
    if (type) handlers[type.name]?.(fromBinary(type, body));
}

/** A service's methods for `client.call`, as in `service("Shop").buy`. */
export const service = (name) => findType(name).method;
