package org.shardscope.app.connections.secret;

/**
 * The name of a password or a passphrase.
 *
 * @param label such as "Password of dba at db.example:3306"
 */
public record Secret(String profileId, String label) {
    /** The address to which a connection's alerts are posted, which lets anyone post there. */
    public static Secret webhookOf(String profileId) {
        return new Secret(profileId, "Webhook");
    }

    /** Its name in the keychain. */
    String account() {
        return label + " (" + profileId + ")";
    }
}
