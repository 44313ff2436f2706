/** Sets of transactions, as MySQL and MariaDB name them. The client and the engine share them. */
@NullMarked
package org.shardscope.client.gtid;

import org.jspecify.annotations.NullMarked;
