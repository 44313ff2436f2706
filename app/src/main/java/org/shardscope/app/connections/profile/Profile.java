package org.shardscope.app.connections.profile;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.shardscope.app.connections.secret.Secret;

/** A saved connection, as the user typed it. Empty text means that a setting is left out. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = LocalProfile.class, name = "local"),
    @JsonSubTypes.Type(value = RemoteProfile.class, name = "remote")
})
public sealed interface Profile permits LocalProfile, RemoteProfile {
    String id();

    String name();

    ProfileType kind();

    boolean production();

    /** Every secret that opening it may need. */
    List<Secret> secrets();

    /** Throws IllegalArgumentException with a sentence about the first setting that cannot work. */
    void check();
}
