#!lua
-- Appends one command's events, or nothing. Lua does not roll back, so every check comes before
-- the first write; the shebang makes Redis refuse the whole script when it is full or read-only.
-- A `draft`, if there is one, holds the whole log before these events, and takes the stream's place.
local stream, requests, secrets, snapshots, draft = unpack(KEYS)
local request, answer, head, ticket_key, first, hashes, events, snapshot, new_secrets, channel = unpack(ARGV)

local earlier = request ~= '' and redis.call('HGET', requests, request)
if earlier then return earlier end

local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
if (last and last[2][2] or string.rep('0', 64)) ~= head then return 0 end
if ticket_key ~= '' and redis.call('HGET', secrets, 'ticket_key') ~= ticket_key then return 0 end

if draft then
  if redis.call('XLEN', draft) ~= first - 1 then return redis.error_reply('the draft was lost') end
  redis.call('UNLINK', stream) -- frees it in the background, as RENAME would not
  redis.call('RENAMENX', draft, stream)
  redis.call('PERSIST', stream)
end

-- 64 digits of hash for each line of events. JSON holds no raw newline.
local seq, start = tonumber(first) - 1, 1
for digit = 1, #hashes, 64 do
  local stop = string.find(events, '\n', start, true) or #events + 1
  seq = seq + 1
  redis.call('XADD', stream, seq .. '-0',
    'hash', string.sub(hashes, digit, digit + 63), 'event', string.sub(events, start, stop - 1))
  start = stop + 1
end

-- Made with the stream even if empty: while a slot moves, a script waits for keys that do not exist.
if request ~= '' or not last then redis.call('HSET', requests, request, answer) end
if snapshot ~= '' then redis.call('ZADD', snapshots, seq, snapshot) end
if new_secrets ~= '' then
  for field, value in pairs(cjson.decode(new_secrets)) do redis.call('HSET', secrets, field, value) end
end
-- The events are stored, so a wake-up that fails must not fail the command. Feeds also look by themselves.
redis.pcall('SPUBLISH', channel, seq)
return 1
