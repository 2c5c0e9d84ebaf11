#!/system/bin/sh
# Android's logcat, for the options that we use. /data/logcat is its crash buffer.
since=
while getopts b:dst:v: option; do
    case $option:$OPTARG in
    b:crash | d:* | s:* | v:threadtime) ;;
    t:+([0-9]).+([0-9]))
        fraction=${OPTARG#*.}000
        since=$(date -d "@${OPTARG%.*}" '+%m-%d %H:%M:%S').${fraction:0:3}
        ;;
    *) echo "logcat: invalid option" >&2 && exit 1 ;;
    esac
done
shift $((OPTIND - 1))
while IFS= read -r line; do
    [[ ${line:0:18} < $since ]] && continue
    for filter in "${@:-*:?}"; do
        [[ $line = *\ ${filter#*:}\ ${filter%:*}*(\ ):* ]] && print -r -- "$line" && break
    done
done </data/logcat
