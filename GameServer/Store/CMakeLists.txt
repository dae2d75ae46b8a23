tickroom_add_library(Store
    SOURCES AccountTable.cpp DamagedFolder.cpp DataCommit.cpp DataKeys.cpp DataView.cpp GameData.cpp GameDataAccess.cpp
            Leaderboard.cpp Parcels.cpp PasswordLogins.cpp PostgresAccounts.cpp PostgresCopy.cpp PostgresData.cpp
            PostgresOwners.cpp PostgresStore.cpp ReadOnlyStore.cpp RoomData.cpp SaveQueue.cpp SaveQueueAccess.cpp Sqlite.cpp
            SqliteStore.cpp Store.cpp StoreCheck.cpp Transaction.cpp
    PUBLIC tickroom::Job tickroom::Result
    PRIVATE tickroom_dependency::SQLite)
if(TICKROOM_CLUSTER)
    target_sources(TickroomStore PRIVATE Postgres.cpp)
    target_link_libraries(TickroomStore PRIVATE tickroom_dependency::PostgreSQL)
else()
    target_sources(TickroomStore PRIVATE WithoutPostgres.cpp)
endif()
