/** Replication in the words of MariaDB and of MySQL, and the purging of binary logs. */
@NullMarked
package org.shardscope.engine.tablet.replication;

import org.jspecify.annotations.NullMarked;
