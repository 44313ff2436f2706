package org.shardscope.engine.catalog;

/** A mistake in a VSchema or in routing rules. The message begins with its place. */
public final class VSchemaException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String mistake;

    /** {@code choices} is empty, or what could have stood there. */
    VSchemaException(String mistake, String choices) {
        super(choices.isEmpty() ? mistake : mistake + "; " + choices);
        this.mistake = mistake;
    }

    /** The place and what is wrong there, without the list of what would have been right. */
    public String mistake() {
        return mistake;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
