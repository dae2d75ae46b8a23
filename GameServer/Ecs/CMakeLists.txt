# Entities, storage, queries, commands and the schedule.
