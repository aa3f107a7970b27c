-- One connection as a game master: open a duel, start it, attack until it is decided, and again.
local key, encounter, combat, token, step
local sent = 0

local function post(path, bearer, body)
  sent = sent + 1
  local headers = { Authorization = "Bearer " .. bearer, ["Idempotency-Key"] = name .. sent }
  return wrk.format("POST", "/v1/combats" .. path, headers, body)
end

local threads = 0
function setup(thread)
  threads = threads + 1
  thread:set("name", os.time() .. "-" .. threads .. "-")
end

function init(args)
  key, encounter, combat = args[1], args[2], args[3]
  token = key
  if combat == "" then
    step = post("", key, encounter)
  else
    step = wrk.format("GET", "/v1/combats/" .. combat, { Authorization = "Bearer " .. key })
  end
end

function request() return step end

function response(_, _, body)
  local prompts = body:find('"prompts":[{', 1, true)
  if prompts then
    local prompt, who = body:match('"id":"(.-)","combatant":"(.-)"', prompts)
    local maneuvers = body:match('"example":(%b[])', body:find('{"type":"attack","rule"', prompts, true) or prompts)
    local declaration = '{"combatant":"%s","prompt":"%s","maneuvers":%s}'
    step = post("/" .. combat .. "/declarations", token, declaration:format(who, prompt, maneuvers))
  elseif body:find('"gm_token"', 1, true) then
    token, combat = body:match('"gm_token":"((%x+)%.%x+)"')
    step = post("/" .. combat .. "/start", token, "{}")
  else
    step = post("", key, encounter)
  end
end
