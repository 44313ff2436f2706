package org.shardscope.engine.service;

import java.util.Objects;

/** Which Shardscope this is. */
public final class Build {
    /** The version comes from the jar's manifest. */
    public static final String DESCRIPTION = "Shardscope "
            + Objects.requireNonNullElse(Build.class.getPackage().getImplementationVersion(), "(unpackaged)");

    private Build() {}
}
