/** What one node keeps in memory. Each room declares its own part, in its `state.ts`. */
// biome-ignore lint/suspicious/noEmptyInterface: the rooms add to it
export interface Rooms {}

export interface HasRooms {
  rooms: Partial<Rooms>;
}

/** Gives a room the way to its state, which is made on first use. */
export function roomState<Room extends keyof Rooms>(
  room: Room,
  open: () => Rooms[Room],
): (ctx: HasRooms) => Rooms[Room] {
  return ({ rooms }) => {
    const state = rooms[room] ?? open();
    rooms[room] = state;
    return state;
  };
}
