package org.shardscope.engine.tablet;

/** The two families of server. */
public enum Flavor {
    MARIADB("MariaDB"),
    MYSQL("MySQL");

    private final String productName;

    Flavor(String productName) {
        this.productName = productName;
    }

    public String productName() {
        return productName;
    }
}
