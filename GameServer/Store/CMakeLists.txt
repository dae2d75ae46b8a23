tickroom_add_library(Store SOURCES SaveQueue.cpp Sqlite.cpp SqliteStore.cpp Store.cpp PUBLIC tickroom::Job PRIVATE SQLite::SQLite3)
