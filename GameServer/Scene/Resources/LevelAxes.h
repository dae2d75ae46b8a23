#pragma once

namespace tickroom {

// How the coordinates in an OBJ or glTF file become the server's, in which x and y are the ground and height is up.
struct LevelAxes {
    // What exported the file. The server's coordinates are then the ones that this engine shows.
    enum class Engine {
        Unreal,  // x, y and height are Unreal's X, Y and Z. Its OBJ files are in centimetres.
        Unity,   // x, y and height are Unity's X, Z and Y.
        Godot,   // x, y and height are Godot's X, Z and Y. This also suits any other file in metres whose Y is up.
        ZUp,     // The file is in metres, and its own X, Y and Z are x, y and height.
    };

    Engine engine = Engine::Godot;
    // The default makes the server's unit a centimetre, as its other defaults assume.
    float unitsPerMetre = 100;
};

}  // namespace tickroom
