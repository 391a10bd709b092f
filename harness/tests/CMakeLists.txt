# Each folder here tests the library of its name.
foreach(layer model scenario explore check wire)
    file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.c)
    if(sources)
        add_criterion_test(${layer}-tests SOURCES ${sources} LIBRARIES ${layer})
    endif()
endforeach()

# These run the built program on real servers.
file(GLOB sources CONFIGURE_DEPENDS system/*.c)
if(sources)
    add_criterion_test(system-tests SOURCES ${sources} LIBRARIES model)
endif()
