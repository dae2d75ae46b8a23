# Generating code from .proto files.

set(TICKROOM_GENERATOR_DIR ${PROJECT_SOURCE_DIR}/Tools/PacketGenerator)
file(GLOB_RECURSE TICKROOM_GENERATOR_FILES ${TICKROOM_GENERATOR_DIR}/packet_generator/*.py ${TICKROOM_GENERATOR_DIR}/*.j2)

add_custom_target(generated)
add_custom_target(regenerate DEPENDS generated)

# Compiles the messages of every .proto beside PROTO into the target.
function(tickroom_add_messages target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PROTO" "")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.generated)
    file(MAKE_DIRECTORY ${folder})
    file(GLOB protos CONFIGURE_DEPENDS *.proto)
    foreach(proto IN LISTS protos)
        cmake_path(GET proto STEM stem)
        list(APPEND outputs ${folder}/${stem}.pb.h ${folder}/${stem}.pb.cc)
    endforeach()
    add_custom_command(OUTPUT ${outputs} DEPENDS ${protos}
        COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${folder} ${protos} VERBATIM)
    set_source_files_properties(${outputs} PROPERTIES COMPILE_OPTIONS -w)
    target_sources(${target} PRIVATE ${outputs})
    target_include_directories(${target} SYSTEM PUBLIC ${folder})
    target_link_libraries(${target} PUBLIC tickroom::Protocol)
    add_dependencies(generated ${target})
endfunction()

function(tickroom_add_packet_handler target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PROTO;OUTPUT;NAMESPACE;SESSION;RECV;SEND" "")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.generated)
    file(GLOB protos CONFIGURE_DEPENDS *.proto)
    add_custom_command(OUTPUT ${folder}/${ARG_OUTPUT}.h DEPENDS ${protos} ${TICKROOM_GENERATOR_FILES}
        COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${TICKROOM_GENERATOR_DIR} ${TICKROOM_PYTHON} -m packet_generator
                --path=${CMAKE_CURRENT_SOURCE_DIR}/${ARG_PROTO} --output=${ARG_OUTPUT} --out-dir=${folder}
                --namespace=${ARG_NAMESPACE} --session=${ARG_SESSION} --recv=${ARG_RECV} --send=${ARG_SEND}
                --protoc=$<TARGET_FILE:protobuf::protoc>
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${ARG_OUTPUT}.h)
endfunction()
