package org.shardscope.engine.catalog;

/** A mistake in a VSchema or in routing rules. The message begins with its place. */
public final class VSchemaException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    VSchemaException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
