package org.shardscope.engine.sql;

import java.util.Locale;

/** What a definition statement acts on. */
public enum ObjectKind {
    TABLE,
    VIEW,
    INDEX,
    DATABASE,
    SEQUENCE,
    PROCEDURE,
    FUNCTION,
    TRIGGER,
    EVENT,
    PACKAGE;

    /** Whether its definition holds statements. */
    public boolean hasBody() {
        return switch (this) {
            case PROCEDURE, FUNCTION, TRIGGER, EVENT, PACKAGE -> true;
            case TABLE, VIEW, INDEX, DATABASE, SEQUENCE -> false;
        };
    }

    /** Whether a keyspace may have one. */
    public boolean belongsInKeyspace() {
        return this == TABLE || this == VIEW || this == INDEX;
    }

    /** Its keyword in lower case. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
