package org.shardscope.app.ui.form;

/** Why a form's entries cannot be used, as a sentence; or with no text, that something is yet to be entered. */
public final class InvalidEntry extends Exception {
    private static final long serialVersionUID = 1;

    private final String fieldId;

    public InvalidEntry(String reason) {
        this(reason, "");
    }

    InvalidEntry(String reason, String fieldId) {
        super(reason);
        this.fieldId = fieldId;
    }

    public static void unless(boolean condition, String reason) throws InvalidEntry {
        if (!condition) {
            throw new InvalidEntry(reason);
        }
    }

    /** Empty if no one field is at fault. */
    public String fieldId() {
        return fieldId;
    }
}
