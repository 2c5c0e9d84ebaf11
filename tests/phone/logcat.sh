#!/system/bin/sh
cat /data/logcat
