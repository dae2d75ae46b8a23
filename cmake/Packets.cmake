# tickroom_generate_packets(TARGET PROTO file OUTPUT class RECV prefixes... SEND prefixes...
#     [LOCK file] [START_ID id] [NAMESPACE name] [SESSION class] [IMPORT_DIRS folders...] [TEMPLATES folder]
#     [STUBS files...] [MESSAGES_FROM targets...])
#
# Gives TARGET the handler class and the messages of PROTO and its imports, and regenerates them when any of those files
# changes. docs/packet-generator.md describes the arguments.
function(tickroom_generate_packets target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PROTO;OUTPUT;LOCK;START_ID;NAMESPACE;SESSION;TEMPLATES"
                          "RECV;SEND;IMPORT_DIRS;STUBS;MESSAGES_FROM")
    if(ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "tickroom_generate_packets does not know the argument ${ARG_UNPARSED_ARGUMENTS}")
    endif()
    foreach(required PROTO OUTPUT RECV SEND)
        if(NOT ARG_${required})
            message(FATAL_ERROR "tickroom_generate_packets needs ${required}")
        endif()
    endforeach()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.generated)
    _tickroom_generator_command(command inputs)
    _tickroom_find_protos("${command}" names protos)

    # A message may be compiled into a program only once, however many files import it.
    foreach(owner ${target} ${ARG_MESSAGES_FROM})
        get_property(compiled TARGET ${owner} PROPERTY TICKROOM_MESSAGES)
        list(REMOVE_ITEM names "" ${compiled})
        if(NOT owner STREQUAL target)
            set_property(TARGET ${target} APPEND PROPERTY TICKROOM_MESSAGES ${compiled})
        endif()
    endforeach()
    set_property(TARGET ${target} APPEND PROPERTY TICKROOM_MESSAGES ${names})
    set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES TICKROOM_MESSAGES)
    set(message_flags "")
    set(outputs ${folder}/${ARG_OUTPUT}.h)
    foreach(name IN LISTS names)
        string(REGEX REPLACE "\\.proto$" "" stem ${name})
        list(APPEND message_flags --messages=${name})
        list(APPEND outputs ${folder}/${stem}.pb.h ${folder}/${stem}.pb.cc)
    endforeach()

    # The stamp records the run, so that outputs which did not change keep their times and nothing recompiles.
    set(step ${target}_${ARG_OUTPUT})
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(OUTPUT ${folder}/${ARG_OUTPUT}.stamp BYPRODUCTS ${outputs} DEPENDS ${protos} ${inputs}
        COMMAND ${command} --out-dir=${folder} ${message_flags}
        COMMAND ${CMAKE_COMMAND} -E touch ${folder}/${ARG_OUTPUT}.stamp
        COMMENT "Generating ${ARG_OUTPUT}.h" VERBATIM)
    add_custom_target(${step} DEPENDS ${folder}/${ARG_OUTPUT}.stamp)
    add_dependencies(${target} ${step})
    set_property(GLOBAL APPEND PROPERTY TICKROOM_GENERATION_STEPS ${step})

    set_source_files_properties(${outputs} TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/w,-w>)
    target_sources(${target} PRIVATE ${outputs})
    target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
    # As properties, since target_link_libraries would force its keyword form on the caller's own calls.
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
        set_property(TARGET ${target} APPEND PROPERTY ${property} tickroom::Protocol ${ARG_MESSAGES_FROM})
    endforeach()

    # An ordinary build never edits handwritten files; only the target packet_stubs does.
    if(ARG_STUBS)
        foreach(file IN LISTS ARG_STUBS)
            cmake_path(ABSOLUTE_PATH file NORMALIZE)
            list(APPEND command --stubs=${file})
        endforeach()
        add_custom_target(${step}_stubs COMMAND ${command} --out-dir=${folder} COMMENT "Looking for new packets to handle"
                          VERBATIM)
        add_dependencies(${step}_stubs ${step})
        if(NOT TARGET packet_stubs)
            add_custom_target(packet_stubs)
        endif()
        add_dependencies(packet_stubs ${step}_stubs)
    endif()
endfunction()

# From the caller's ARG_ variables: the generator's command line, and the files other than .proto that it reads.
function(_tickroom_generator_command out_command out_inputs)
    cmake_path(SET generator NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../Tools/PacketGenerator)
    file(GLOB_RECURSE inputs ${generator}/packet_generator/*.py ${generator}/packet_generator/*.j2)

    list(JOIN ARG_RECV "," recv)
    list(JOIN ARG_SEND "," send)
    cmake_path(ABSOLUTE_PATH ARG_PROTO NORMALIZE)
    set(command ${CMAKE_COMMAND} -E env PYTHONPATH=${generator} PYTHONUTF8=1 ${TICKROOM_PYTHON} -m packet_generator
        --protoc=${TICKROOM_PROTOC} --path=${ARG_PROTO} --output=${ARG_OUTPUT} --recv=${recv} --send=${send})
    foreach(option START_ID NAMESPACE SESSION)
        if(DEFINED ARG_${option})
            string(TOLOWER ${option} flag)
            string(REPLACE _ - flag ${flag})
            list(APPEND command --${flag}=${ARG_${option}})
        endif()
    endforeach()
    foreach(import_dir IN LISTS ARG_IMPORT_DIRS TICKROOM_PROTOBUF_INCLUDE_DIR)
        cmake_path(ABSOLUTE_PATH import_dir NORMALIZE)
        list(APPEND command -I${import_dir})
    endforeach()
    if(ARG_TEMPLATES)
        cmake_path(ABSOLUTE_PATH ARG_TEMPLATES NORMALIZE)
        file(GLOB_RECURSE templates CONFIGURE_DEPENDS ${ARG_TEMPLATES}/*)
        list(APPEND command --templates=${ARG_TEMPLATES})
        list(APPEND inputs ${templates})
    endif()
    if(ARG_LOCK)
        cmake_path(ABSOLUTE_PATH ARG_LOCK NORMALIZE)
        list(APPEND command --lock=${ARG_LOCK})
        list(APPEND inputs ${ARG_LOCK})
        # The build can depend only on a file that exists.
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARG_LOCK})
        if(NOT EXISTS ${ARG_LOCK})
            _tickroom_ask_generator("${command};--list" ignored)
        endif()
    endif()
    set(${out_command} ${command} PARENT_SCOPE)
    set(${out_inputs} ${inputs} PARENT_SCOPE)
endfunction()

# Each import adds a source file to the target, so an edit to any of these files configures the project again.
function(_tickroom_find_protos command out_names out_paths)
    _tickroom_ask_generator("${command};--list-files" listing)
    string(REGEX MATCHALL "[^\r\n]+" lines "${listing}")
    list(TRANSFORM lines REPLACE "\t.*" "" OUTPUT_VARIABLE names)
    list(TRANSFORM lines REPLACE ".*\t" "" OUTPUT_VARIABLE paths)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
    set(${out_names} ${names} PARENT_SCOPE)
    set(${out_paths} ${paths} PARENT_SCOPE)
endfunction()

function(_tickroom_ask_generator command out_answer)
    execute_process(COMMAND ${command} RESULT_VARIABLE failed OUTPUT_VARIABLE answer ERROR_VARIABLE complaint
                    ENCODING UTF-8)
    if(failed)
        message(FATAL_ERROR " ${complaint}")
    endif()
    set(${out_answer} "${answer}" PARENT_SCOPE)
endfunction()
