# The headers that are installed. What they offer outside the namespace `detail` is promised for good, so add one only
# when a game needs it.

function(tickroom_install_headers folder)
    list(TRANSFORM ARGN REPLACE "(.+)" "${folder}/\\1.h" OUTPUT_VARIABLE files)
    install(FILES ${files} DESTINATION include/tickroom/${folder})
    set_property(GLOBAL APPEND PROPERTY TICKROOM_PUBLIC_HEADERS ${files})
endfunction()

tickroom_install_headers(ServerCore/Base
    BlockPool Bytes Clock ConsoleLogger Counters Environment Error Frame Logger NetAddress SendBuffer StopSignal Text
    TokenBucket)
tickroom_install_headers(ServerCore/Job IntrusiveInbox Job JobQueue JobSystem TimerHandle)
tickroom_install_headers(ServerCore/Io Backend)
tickroom_install_headers(ServerCore/Net
    ClientService CloseReason Network PacketSession Porting ServerService Service ServiceLimits Session StreamFilter Tls)
tickroom_install_headers(Protocol Messages Packed PacketCodec ReplicatedWorld Result)

tickroom_install_headers(GameServer/Ecs
    Commands DidSpawn Entity Events Limits Nodes Part Parts Query QueryTerms SaveReader SaveWriter Schedule Singleton System
    SystemAccess SystemOptions TypeRegistry Uuid WillDespawn Workers World)
tickroom_install_headers(GameServer/Ecs/Detail
    ComponentType EventQueue FunctionSystem NodeTraits PartRunner QueryState SingletonTable TermTraits)
tickroom_install_headers(GameServer/Physics
    Body Bounds Cast Collide Contact Outline PhysicsSettings PhysicsWorld Shape Spot StepFunction Vec2 WalkMap)
tickroom_install_headers(GameServer/Navigation Navigation)
tickroom_install_headers(GameServer/Scene
    Animator AnimatorController Colliders Collision GameObject MapPlacement NavAgent PlayerInput Random Rigidbody Scene
    SceneRegistry SceneTime Script Transform)
tickroom_install_headers(GameServer/Scene/Resources AnimationClip LevelAxes Limits Properties ResourceManager Table TileMap)
tickroom_install_headers(GameServer/Replication Networked ReplicationSchema Rewind ViewSettings)
tickroom_install_headers(GameServer/Store GameData SaveQueue Store Transaction)
tickroom_install_headers(GameServer/Room ChatRecorder GameDefinition JobWorkers Replay RoomCommands RoomType)
tickroom_install_headers(GameServer/Social MatchQueue)
tickroom_install_headers(GameServer/Admin GameMetrics GameRoutes MessageJson)
tickroom_install_headers(GameServer/Host
    Authenticator ClassicModule GameSession GameSessionManager GameSetting HttpClient PacketRouter Player RunServer Server
    ServerConfig SessionPart)
tickroom_install_headers(GameServer/Testing TestPlayer TestServer)

tickroom_install_headers(Tools/Client Client ClientTransport Conversation)
tickroom_install_headers(Tools/DummyClient Bot LoadTest PlayerBot Scenarios)
