package org.shardscope.app.connections.profile;

/** What a profile describes, which decides its form. An open connection is asked for its capabilities instead. */
public enum ProfileType {
    LOCAL("Local cluster"),
    VITESS("Vitess"),
    KUBERNETES("Kubernetes"),
    PLAIN("MySQL or MariaDB");

    private final String label;

    ProfileType(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
