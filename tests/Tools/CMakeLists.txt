tickroom_add_tests(DummyClientTests LABEL core SOURCES DummyClient/DummyClientTests.cpp LIBRARIES tickroom::Bots
                   tickroom::ClassicReplication)
tickroom_add_manual_examples(DummyClientTests load-testing)

foreach(topic calls clients ids id_enum outputs sources classic project_template building)
    tickroom_add_pytest(PacketGenerator.${topic} LABEL generator PATH PacketGenerator/test_${topic}.py)
endforeach()

tickroom_add_program(WebPeer SOURCES WebClient/WebPeer.cpp LIBRARIES tickroom::Client)
tickroom_add_program(WebGame SOURCES WebClient/WebGame.cpp LIBRARIES tickroom::Host)
tickroom_generate_packets(WebGame PROTO WebClient/WebGame.proto)
tickroom_add_pytest(Web.Protocol LABEL web PATH WebClient/test_web.py::test_protocol SECONDS 40)
tickroom_add_pytest(Web.Package LABEL package PATH WebClient/test_web.py::test_package)
tickroom_add_pytest(Web.Page LABEL web PATH WebClient/test_web.py::test_page)
# Software rendering takes every processor.
set_tests_properties(Web.Page PROPERTIES RUN_SERIAL ON)
