"""Rules and measurements that the games share."""
